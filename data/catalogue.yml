# The data sets that profiles can name. Each has a `credit`, its `terms`, and these fields:
#   form     How it is read. Those of sentence pairs are in isolingua/datasets/sentence_pairs.py.
#   files    Rows of [part, content, path, SHA-256]. Each is fetched from
#            https://raw.githubusercontent.com/ + `base` + path, or from ISOLINGUA_MIRROR.
#   columns  In a table, those of English and of the other language. By default, [0, 1].
#   url      In place of `files`, for a large set with no checksum. It may hold {pair} or {other}.
#   names    What the publisher calls each language or file.

sample:
  credit: Model-written for this book
  terms: MIT
  form: sample

sample-paraphrases:
  credit: Model-written for this book
  terms: MIT
  form: sample-paraphrases

sample-tags:
  credit: Model-written and model-labelled for this book
  terms: MIT
  form: sample-tags

sample-entities:
  credit: Model-written and model-labelled for this book
  terms: MIT
  form: sample-entities

wmt-news:
  credit: The WMT news test sets, 2008 to 2019
  terms: No licence stated
  form: two-files
  base: Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/
  files:
    - [news-test2008, en, eng-deu/news-test2008.eng, 134e1140848bb0d05e774dbe35b8b69602faf401250c03dbb437bdbe38c37b6f]
    - [news-test2008, de, eng-deu/news-test2008.deu, 6d86c805e6cd008c11143816daac272fdf5a3afea816983c43005717d6fe3ae2]
    - [newstest2009, en, eng-deu/newstest2009.eng, 3fc92718e7b994ca0a5dc57e63b68d5c80244a56e5bb1cec11d2e8dd10b3ff3c]
    - [newstest2009, de, eng-deu/newstest2009.deu, 41f7d4a766a99f78646474dbd21af0dd0285a5dad5c48d1b627334c11a1771d9]
    - [newstest2010, en, eng-deu/newstest2010.eng, 1ebece77e333965cbc66fde735a6f17e026b4d6690f4f7fdaba839b7bdadac3b]
    - [newstest2010, de, eng-deu/newstest2010.deu, 4f4b02d3abe150ca47a745d138d90f688edb20dd2d2fedca16aa05fd1e2018b1]
    - [newstest2011, en, eng-deu/newstest2011.eng, d387569743c0fa9097df4d4e2c1dd9e6ba9ef3cee6e0f473da3204c887dcf8fd]
    - [newstest2011, de, eng-deu/newstest2011.deu, 033bc05659f61c5e51170973267d21e23a9a968557b866f3842c92e416a60e1b]
    - [newstest2012, en, eng-deu/newstest2012.eng, f9e51f85c4948033fc7d77ef427f4d88908a8dd3f778970f62d0baafac3ff97e]
    - [newstest2012, de, eng-deu/newstest2012.deu, 946b9587b79271b0f3ce9cc8c0e5b310e3021ef598e1ba5dc2a24fef8960de30]
    - [newstest2013, en, eng-deu/newstest2013.eng, ace268a1d9724ca76f6d8e5c720ffdc08f01bdce45630ed8b269dc7918e1c16e]
    - [newstest2013, de, eng-deu/newstest2013.deu, d7ea35ab91ff3709e03ad9cb6bf5b4f2cc775cd2d72efd5254c4aec5e69663ca]
    - [newstest2014, en, eng-deu/newstest2014.eng, 7294bccf2879a97b3706b95c9595f1459617a8ee7130d5d8581c910e69736971]
    - [newstest2014, de, eng-deu/newstest2014.deu, ae5d110486bc33d7175e9e28c7d0051eb3e5fcd2166dd93371089852c091a20e]
    - [newstest2015, en, eng-deu/newstest2015.eng, 422fbb5a274c7aae1a0890381cd4516307ca7bc957604220d4871a91664121e5]
    - [newstest2015, de, eng-deu/newstest2015.deu, 796cce52ab248469187b60f60715a738a0b92944dc010a69a0083de7fae1b513]
    - [newstest2016, en, eng-deu/newstest2016.eng, cd5c112a358d9c99b9557eb358e16d7a94f8fa93ad7aa61bf5f1141f2e1f8854]
    - [newstest2016, de, eng-deu/newstest2016.deu, 738ca1ced4099937127be3208ba70d46e7a93550cd57cfd645f3d35e0e52a254]
    - [newstest2017, en, eng-deu/newstest2017.eng, 11adaec47477928dab9cb3fc9279d99dbbbfec7161f3abf6fddd759668fcd703]
    - [newstest2017, de, eng-deu/newstest2017.deu, 675e4f7e6045dacf56507e29b24106d771a571e0eb58d822806b086cdcf892f4]
    - [newstest2018, en, eng-deu/newstest2018.eng, 721b207ca2b4e4689f978e17ee5edb0988d7c901acd651fd666bcd9c1950233b]
    - [newstest2018, de, eng-deu/newstest2018.deu, c53059fc440b3771aef2a83b15fddd8d2b3490c55b552dcae245f9a2df126c9c]
    - [newstest2019-deen, en, deu-eng/newstest2019.eng, 95152920451528b9e167d42def3fd7d0ea0d9a4f12e88bdf63b4adba4975cb1d]
    - [newstest2019-deen, de, deu-eng/newstest2019.deu, 601988e41931965e2c4eba80799d1fc9b43837e20bcae8e61edf21542805d449]

tatoeba:
  credit: Tatoeba's contributors
  terms: CC BY 2.0 FR (the publisher's usual terms, not confirmed from a licence file)
  form: two-files
  base: Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/helsinki_nlp/tatoeba/testsets/
  files:
    - [en-de, en, deu-eng/tatoeba-test-v2021-08-07.eng, 5d0e3169914a5e3f4ca7bdec670880f2025385c5a7e29547d9cbd7992105e77f]
    - [en-de, de, deu-eng/tatoeba-test-v2021-08-07.deu, a06d3300c05158e83bb5c1709a0bf5aecc2e28c895e66f03b1c914a7fdd8c8c6]
    - [en-nl, en, eng-nld/tatoeba-test-v2021-08-07.eng, 9153a68be809fc9622931bb42784eca6b55c860913960b7b3d7f6c8684b09bcf]
    - [en-nl, nl, eng-nld/tatoeba-test-v2021-08-07.nld, 751bdb5102940e7c9f9896ef39331b1747959df2081ba59b76f0f9550b91c946]
    - [en-ar, en, ara-eng/tatoeba-test-v2021-08-07.eng, 8c2e22aa222b8d21b890c56e6508b2b9fa63df65225f66b72c8602f4baf426dd]
    - [en-ar, ar, ara-eng/tatoeba-test-v2021-08-07.ara, cf210526bd68c21f06af0e236f55c6355079e7523a21529091a0e65c9204055b]

tatoeba-more:
  credit: Tatoeba's contributors; a third party's copy
  terms: CC BY 2.0 FR
  form: table
  files:
    - [all, en-nl, scorepia/Neural_Machine_Translation/243440ef5e7c3613cac1078fc4a5df93e3d10f93/data/nld-eng.zip, 792da83d35998ddf1b5018d7ce8dc2fad33f820df7831e13112990fa6f9dd217]

ted:
  credit: TED talks, aligned by ParaCrawl
  terms: CC BY-NC-ND (the publisher's usual terms, not confirmed from a licence file)
  form: table
  base: paracrawl/multilingual-ted/e83a851249d9ff6c25e9110e5702e4ab5d964de3/paracrawl-v6/
  files:
    - [dev, en-de, multi-ted-dev.en-de, 7766d70b4d8bae0b83082de535c1c3928df81a60175ced6520a827b0e6868906]
    - [test, en-de, multi-ted-test.en-de, cf2bb84fd13ff76562b96d2ff5083e69ca4fc000d83e082c323004f78bfc6c4f]
    - [dev, en-nl, multi-ted-dev.en-nl, 04f8d663accc8809cdec590379a8ad8d64a9e18afefc8fe2c213e9fb9f229e5f]
    - [test, en-nl, multi-ted-test.en-nl, 9778631d7d88c0487337edd7a227a62fc2470e83dbd27cb3b8905cdfe15c3cb2]
    - [dev, en-fr, multi-ted-dev.en-fr, 9bb0321a0ea20a42e19cf75e0ad6dd9a8f1f0888d4468fa5dc6c69ec4ae51804]
    - [test, en-fr, multi-ted-test.en-fr, d037a3e29ab20b9203d3b7633b2c990d36807178c163eed3e84f316bee6ef160]
    - [dev, en-es, multi-ted-dev.en-es, a0472292142d9fb521fb5830a256072c24fbc0bc07d985509f9c44ede42295da]
    - [test, en-es, multi-ted-test.en-es, 77645012ba1d60f266921cc21cfbb9bdb91553de8937e142ebe81707ddaba66e]
    - [dev, en-it, multi-ted-dev.en-it, 775b6806ae72ba2603493a683b0b4e301125a6b51b7319f7640b0b919cabd8d9]
    - [test, en-it, multi-ted-test.en-it, ba2c959d47eb6045cc94318e5fbab26686a7a813793a2cd33a57cf53cfe07cd3]
    - [dev, en-pl, multi-ted-dev.en-pl, a47acfb9ce22764bef134a8d8e080c54162bb9eb6b822a46f57172ee4c091762]
    - [test, en-pl, multi-ted-test.en-pl, 6dfe7409421869e511aeaf0d38b3e647fb0ca839a23cd50be534278d6a786367]
    - [dev, en-hu, multi-ted-dev.en-hu, 0f3935fad8f43aedb123a31095fece7cc975c4d67993be6219870c0495822919]
    - [test, en-hu, multi-ted-test.en-hu, 7fdbf9efcf699fe80c0617f35e612a22f3676d19ceba29278b9c3b7171da7ff2]
    - [dev, en-el, multi-ted-dev.en-el, 2b573f9f4032d977987cdc08b5017013c5657e71f70683b5660e4788398a6db5]
    - [test, en-el, multi-ted-test.en-el, eb7542a3a7d6a36863a038f578a932f25a2422a349dda0328174cea5c42fe76f]

paracrawl-sample:
  credit: ParaCrawl's samples for human evaluation
  terms: CC0 (the publisher's usual terms, not confirmed from a licence file)
  form: table
  columns: [2, 3]
  base: paracrawl/human-evaluations/677ccfa70e11e6254e2db232869ae49db188379e/
  files:
    - [v6, en-de, paracrawl-v6-validation/sorted.en-de, 7566de7aab6f3f782ba49427441fb065ec303fa3bcbf148e9f0b3750cece0b79]
    - [v6-2, en-de, paracrawl-v6-2-validation/sorted.en-de, feafef142272d63966281af2e41215545a2a3bff4d578ca7e0c19c88fcfebe26]
    - [v7, en-de, paracrawl-v7-validation/sorted.en-de, ae39ae025da34b05948c09cb77714f56bdcd9708ee170411ba4e5e8fc01a7a87]
    - [v6, en-nl, paracrawl-v6-validation/sorted.en-nl, 2ee4af27393c359bee5e7838a61419f1081fb4b875e803004915b4bf6caaab89]
    - [v6-2, en-nl, paracrawl-v6-2-validation/sorted.en-nl, 96e5b4349f08aede4185f5eecf6f54ac82a77e3cc2f9e5b0ab6235a938089969]
    - [v7, en-nl, paracrawl-v7-validation/sorted.en-nl, a8faf203ee29513967da26985f32043722f89073268bbdfc4ed4cf9184f32a51]

mt-geneval:
  credit: Amazon's MT-GenEval
  terms: CC BY-SA 3.0
  form: two-files
  base: amazon-science/machine-translation-gender-eval/c77132ccd248d0b09ac185aebebc94f1051dbc9e/data/sentences/
  files:
    - [dev.en-de, en, dev/geneval-sentences-feminine-dev.en_de.en, cc18ebd55cc2aef997ebc3356c535e3c38418152765de7fb20a117fa0ed4b6cf]
    - [dev.en-de, de, dev/geneval-sentences-feminine-dev.en_de.de, da3c3ad1948e017e083af36436321eded19a3903b2d16a5188bf43ffe37a07db]
    - [test.en-de, en, test/geneval-sentences-feminine-test.en_de.en, fa056fd0d9aa155a088cd0d70dca4afc698b531c4b0469469248b5c1b814037e]
    - [test.en-de, de, test/geneval-sentences-feminine-test.en_de.de, 09e2c6b557dba109411002fe2434f6b66ed0e52b51e41d357ff7066eb3ed7c1f]
    - [dev.en-ar, en, dev/geneval-sentences-feminine-dev.en_ar.en, 0578298bb560f46f2e9ed13d3f57fdef59476a1d3ac45c9b69bda846f15ed322]
    - [dev.en-ar, ar, dev/geneval-sentences-feminine-dev.en_ar.ar, b2f086853e20c334aa39d07a7b8eabd67f7a43381f5bd3fe47cfb38664a2ea20]
    - [test.en-ar, en, test/geneval-sentences-feminine-test.en_ar.en, ed189d8ff263038b87e078e0aa26a6502a7c76b63ed61c6ca771b31cde6445d3]
    - [test.en-ar, ar, test/geneval-sentences-feminine-test.en_ar.ar, fc3bdb1937eb58f946176495fb7b41aa520c3cdf9d5f3c378f4255c7f19e571f]

tico19:
  credit: TICO-19
  terms: CC0
  form: two-files
  base: Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-ara/
  files:
    - [test, en, tico19-test.eng, d26d42b38d0c1c05f33834651eea4b884bf2da447f45c7ead8a6dbfea8ae30de]
    - [test, ar, tico19-test.ara, 795c59c9c8470e82c9bbeb37f174b2bf98a47954638182039f9f09fa75774431]

mucow:
  credit: MuCoW, by Helsinki-NLP
  terms: CC BY 4.0
  form: two-files
  base: Helsinki-NLP/MuCoW/8e7570b2bec5b6fcc3727e44da4705672fc026f8/WMT2019/translation test suite/txt/
  files:
    - [en-de, en, en-de.text.txt, e45b6862d4ce67f27bf7f4bfb2f601839a9cbe7640e84caf86ba8881eae47402]
    - [en-de, de, en-de.ref.txt, 5b7d7a308fe1b7732ca7a3486163f8ebf4fa80b7e2f510df4f90c1285cb5dc6b]
    - [en-de, senses, en-de.key.txt, f05b6994d614a4031ddf113214c71d90a181f4f384a8517fbf8303038efb2d77]

ntrex:
  credit: Microsoft's NTREX-128
  terms: CC BY-SA 4.0
  form: two-files
  base: MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  files:
    - [newstest2019, en, newstest2019-src.eng.txt, 389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc]
    - [newstest2019, de, newstest2019-ref.deu.txt, 259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2]
    - [newstest2019, nl, newstest2019-ref.nld.txt, dce60b592d410932cb369301d0506f1b3d0ae4f7bedf0369a3cdf870f462b4a5]
    - [newstest2019, ar, newstest2019-ref.arb.txt, d271c8645933421f760eba8ed8cc1ceaaa052f917d9c2839b8abb27e0ded71e6]
    - [newstest2019, fr, newstest2019-ref.fra.txt, 1dd80d337f6a75c6ed579a95f09ca9b85d87d6e488d0a428c5f89cca99553136]
    - [newstest2019, es, newstest2019-ref.spa.txt, 0ad8129e5ce0bea86ba7e0ea0db0504d6626b8a4d2a7cf4c44b7791c70e99b84]
    - [newstest2019, it, newstest2019-ref.ita.txt, e568982e6249a11a7ada13d5b00fe65ca722479e0399a7a761a905f340dd04d2]
    - [newstest2019, pl, newstest2019-ref.pol.txt, 95fb2e4b00a41847015eebda8821d52eadb60479507e179e575e3c706e353b77]
    - [newstest2019, hu, newstest2019-ref.hun.txt, c27a8a3689048c97505686eccd25a9a24391a5cba23418b43578637fd4e51e90]
    - [newstest2019, el, newstest2019-ref.ell.txt, cd9c8eda1b54f4b504b33769db7e56e26ba9ae768a64e13e0eef02a9ee9867fc]
    - [newstest2019, fi, newstest2019-ref.fin.txt, 81582e84f53af18841fa9e36c22e9b47178aab5014ee063aa755594674e05195]
    - [newstest2019, ru, newstest2019-ref.rus.txt, a7e3601298b0368659a5c006c52809cf6792e02eb94bde9b9693333278d85732]
    - [newstest2019, zh, newstest2019-ref.zho-CN.txt, 8bcd6f0868d33f26c8da12f55a82f66088a7b60a5f7b0b1a99dcec51daa8054a]

flores200:
  credit: FLORES-200 devtest, by the NLLB team
  terms: CC BY-SA 4.0; not to be re-hosted as plain text
  form: two-files
  base: Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/
  files:
    - [devtest, en, eng_Latn.devtest, 612e9fbe87997617c0fa8fa8929654a4f49b728d96738112c2b86ef6a1d78d88]
    - [devtest, de, deu_Latn.devtest, 9a1bfa90d153fedb7ff80047f4a63d493998888eddb056e8a28e24592f26e5f2]
    - [devtest, nl, nld_Latn.devtest, 2b22cf9a1c2c6c80b8bf733e6da93c7017297d7557b67f7799613b150bb5c07f]
    - [devtest, ar, arb_Arab.devtest, ff09a52e63884e9b5bb1083780b58f37d3d14acb0c58c6b1f1f2544ecea12ff8]
    - [devtest, fr, fra_Latn.devtest, 82f5b000db419ef9254eea7857cce82943b361090942f17ed696e3dce2944f42]
    - [devtest, es, spa_Latn.devtest, 40fcb836b49b0a461a14c00b8bce1f03113f8d2668132af424e74b2421d18ce9]
    - [devtest, it, ita_Latn.devtest, 4166da51aba285736535916870142d7e9491494cee52b1db0808533399796a94]
    - [devtest, pl, pol_Latn.devtest, d8b3fcf1d2a9678dc5c40e7d9886b89a36615275f3c131125192ffacc38a4e95]
    - [devtest, hu, hun_Latn.devtest, 097f06c6946e36ee8d6ce6562f57f0ad088dd15596cf476724a089404d37d6a7]
    - [devtest, el, ell_Grek.devtest, 6c36930cb4c2dff02ab1853852cd71e33e43beed8058e6f0c3395069b816be00]
    - [devtest, fi, fin_Latn.devtest, 26b0906ca080c5602eec4a769b0ac24169ca8fa484f95fc8f41ca5212fa2632c]
    - [devtest, ru, rus_Cyrl.devtest, cdc706ed862d1d35d8d67cfda0b396766646885434958b18291aa760ff1bb59e]
    - [devtest, zh, zho_Hans.devtest, b30158b1b76f7cee08530d8127a9769f4512597c7eefe97ae1ccf630d5b6e7fd]
    - [devtest, bg, bul_Cyrl.devtest, e38fb47763a2e48d33ed37a4641c2abf4633ece7dffe75401412f91a3a058cdd]
    - [devtest, cs, ces_Latn.devtest, 6914d87e4772e1c02e7c6a60c2550873d5660d859151c2b3f5d606a76d41a7d0]
    - [devtest, da, dan_Latn.devtest, dbbb123c8c2c4ed3c4b57f458e7bb9e6040c49b951a6dc4ce686f36addf798d0]
    - [devtest, et, est_Latn.devtest, fc2d5348092a4e3937978a6e21a99c7860df9c8d2f77e56b831ccada71e9d9d2]
    - [devtest, lt, lit_Latn.devtest, 8af2b8dc87125f0e08060f6fd119b303002e83fc3054ae76bfe9397140b55dda]
    - [devtest, lv, lvs_Latn.devtest, 65b9f0926ee26d87757310339b8f5bd34ef8a95087829557bafa67b846129759]
    - [devtest, pt, por_Latn.devtest, 1a04351c9b8c99a1808bb5da9051c06ffd1d65a5fe7236e40a80568abdbc67e7]
    - [devtest, ro, ron_Latn.devtest, 6f0b4240c136efdbb4543e09295e55c52e8ebc632b081ef9089ae2e3da2b89e6]
    - [devtest, sk, slk_Latn.devtest, b856fcafab3494048a61447a838999eef383ae312cb3d175a1d66c431bd5cfe9]
    - [devtest, sl, slv_Latn.devtest, 45ed38648d8115967adac916ad40e992be0b9c3c3344f55870efb16916844eb9]
    - [devtest, sv, swe_Latn.devtest, 6807c7f0594e046a65758418e707db4dc9978033d24bda89c1744059c085bda0]

europarl-sample:
  credit: Europarl in 21 languages, as split by Bugliarello and others (2020)
  terms: MIT for their repository
  form: two-files
  base: e-bug/nmt-difficulty/a5707b1fa81d00930368fb710b604f27b89b6394/experiments/
  files:
    - [valid, en, de2en/outputs/truth.valid, 1183e89f5237db76be2dcd38f9e188c4015f8bda4f03222dfbc0b1e347da359f]
    - [test, en, de2en/outputs/truth.test, 7a881de0e7710c326947b6dae614a937c721d69a92c96fee0b6faef372bccab0]
    - [valid, bg, en2bg/outputs/truth.valid, 317d4677fce5bec76d17b4b7143c7ccf2fe5097f0447d36a24cb39851a24336f]
    - [test, bg, en2bg/outputs/truth.test, 0e671321a6bd17a06cbeab8307e6d9f5878b16b18de966c39d0320927219381b]
    - [valid, cs, en2cs/outputs/truth.valid, e67c179d10534e0135220e37c4cd236f7c966bd46a0606a8b26d8f85c5a107e4]
    - [test, cs, en2cs/outputs/truth.test, 3f7418fac091d985456588829fbb1ad2d5a231bb32f9f3621bb7448a38e60517]
    - [valid, da, en2da/outputs/truth.valid, a1956703846fc64c5395862374378f8d2fbf4ddb1912692bf2f579b4bdf7f869]
    - [test, da, en2da/outputs/truth.test, 3ac87d8b1f48df6597e4bfb9e151325b150ba033321101a6361e6dfdea7d5acb]
    - [valid, de, en2de/outputs/truth.valid, 68680756f24e507070a8185530e4cd92e2476098f661e87c282199b38ae2e999]
    - [test, de, en2de/outputs/truth.test, d5adedc35e11e52079de57c6d40239c060bc0ce9d745d10544aadf0186606997]
    - [valid, el, en2el/outputs/truth.valid, af2c08d30d6ef5498a985b65a4b9dcfcb10a4946e7df4dee69a261682619e16e]
    - [test, el, en2el/outputs/truth.test, eeb9b59a4ed13457a984b3869f3c6243bd653b892ff4b6eb4bacb4a025289175]
    - [valid, es, en2es/outputs/truth.valid, ac023d71a01b46d3147a5dbc02a874b36ad41f3b2d9428045b05770c6fe70776]
    - [test, es, en2es/outputs/truth.test, 6d781c3851475fe9136d1aa4477f7a706c17b34d90e3d02a4ee3f3f610bbd9db]
    - [valid, et, en2et/outputs/truth.valid, 7e1b6ae9b635bf266d4456c4ff4042ceb860094b4f55491288cf97ca1fa04221]
    - [test, et, en2et/outputs/truth.test, 33e1436ac33fd08155371af0d4a7705a16a86a75df525ab7d94abe5dfbd537ab]
    - [valid, fi, en2fi/outputs/truth.valid, 05d567f9c852e99b44d77e9cd09f03ad398bd41ccd65fd21e180087499f20ae8]
    - [test, fi, en2fi/outputs/truth.test, ea6a9dc56f2878a8c33a85e1cb2be507eca47d798ff40901a9c40501c2a13bba]
    - [valid, fr, en2fr/outputs/truth.valid, fedf621b560a870dbe5ffca41f02f74512759aec7578b0d3d313eb70de3d30c1]
    - [test, fr, en2fr/outputs/truth.test, 87a209b31bc1ab37760af103aeffd095939adb5057154c81eca726138d89dbd5]
    - [valid, hu, en2hu/outputs/truth.valid, 25571abfb92c6ab4f7110308bedab2b34fb9ba1d2e38a8f97799c6611ceb65d8]
    - [test, hu, en2hu/outputs/truth.test, 0ad1e65084684c30bbbf7b3ea0affed2aabb94cc3db3198c8d4bdbfcb9d2cc27]
    - [valid, it, en2it/outputs/truth.valid, 5f23be24753a4334f3e0e871bd732740efa6365bab7eb9dd0c05f9035f433e7e]
    - [test, it, en2it/outputs/truth.test, 97a47d13aaefc1e950f3b341fc21071d62d9625431d830f9c5e261280859cb12]
    - [valid, lt, en2lt/outputs/truth.valid, 56a42b99a3686c34da8f5f49ecce6905c36edd3a5a839d62bc00878e4de4060e]
    - [test, lt, en2lt/outputs/truth.test, e50b868dbb8742c5d249ed8b2d01ba33f462885393c794de5aa0a5c10c079320]
    - [valid, lv, en2lv/outputs/truth.valid, 9c20ed290c2151d198c5da4807f6c1f33c3574db5a5fed5960d569bccb949c12]
    - [test, lv, en2lv/outputs/truth.test, 1646fdfe916ff55bb402751311736c6e58ac04eba18d05c8a2fccf22bff9414e]
    - [valid, nl, en2nl/outputs/truth.valid, c66b27d1ec728e19f03032fa78077c82bcc60a655a6bab1ed23fc18d2bc60774]
    - [test, nl, en2nl/outputs/truth.test, 386557548afdbe435fe26dda1aa045e4477dc6440dcb64766372406edb823ca4]
    - [valid, pl, en2pl/outputs/truth.valid, f1940254f921365d8bfe80faf21fb84a698febbb5a41b77e3950c503b4189915]
    - [test, pl, en2pl/outputs/truth.test, fb28eb1d001944d0dcf12127568c13f9d7e8b12bb6f85cdf0033fc68452b36f8]
    - [valid, pt, en2pt/outputs/truth.valid, 2f16c9dddc86ebf910e42af18659c66c0c70e6f18a0cd45e8e1abc2fb0feac80]
    - [test, pt, en2pt/outputs/truth.test, 9e4bb5f505cab868d2cc1c41ac70fd17b0e4c4dd9f2e81a38fe917da41c347d1]
    - [valid, ro, en2ro/outputs/truth.valid, 88467d67a23adec063bde5c32dfb78a07911f67d1c0ff6c85009927b30000de7]
    - [test, ro, en2ro/outputs/truth.test, 8ac9257eeb211ea5ddbb2c46f1ab0ba69cbdbc80a5fc66aec46cae55c87b4593]
    - [valid, sk, en2sk/outputs/truth.valid, b7d830e6594daf0ff48c65d94c76d97cd185892208b57be954bc66b54bec1608]
    - [test, sk, en2sk/outputs/truth.test, 663179781a07decf1c96f5a6120fcab062fb7582f08c648817601b9c474e00f7]
    - [valid, sl, en2sl/outputs/truth.valid, e1f40474effb72ab3b0ea43ef35263281e3f0e4eaaf029e5869fc79f67e77829]
    - [test, sl, en2sl/outputs/truth.test, 2b70963ad29fc68532a21deae77cc2dd943b136f9377b625bb150b87f57a1995]
    - [valid, sv, en2sv/outputs/truth.valid, dc6327baf62051e8e31471048c804ddb556bde09837a3bcc6f511d5df635692f]
    - [test, sv, en2sv/outputs/truth.test, caf31a173c2d581d2aa72ed68c5b585549587d693d2099e5a81aef15d2ffe47a]

wmt19-paraphrases:
  credit: WMT19, with three further references by Google
  terms: Apache-2.0 for Google's references
  form: paraphrases
  files:
    - [source, en, Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2019.eng, 3a62f94f5c42a395d4452ec890ca45afc75866b5b4b1d493429433cfe8469fe9]
    - [wmt, de, Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2019.deu, ba6b9c811a564c7747bdc92de2b31513bc608fd9c7c24df85b654e38b83bca81]
    - [ar, de, google/wmt19-paraphrased-references/4c2493c5171e63fc6ee52bfd37cf55a94492d125/wmt19/ende/wmt19-ende-ar.ref, e0e519af4409eef57ec3c235481ab0c21bb041abf72636834a9b40192d3c8300]
    - [arp, de, google/wmt19-paraphrased-references/4c2493c5171e63fc6ee52bfd37cf55a94492d125/wmt19/ende/wmt19-ende-arp.ref, cc00fbd1183489ab7d32bc44b313d448dfef5a1c59f0e7247f361df811ef8549]
    - [wmtp, de, google/wmt19-paraphrased-references/4c2493c5171e63fc6ee52bfd37cf55a94492d125/wmt19/ende/wmt19-ende-wmtp.ref, 1f3ceb82f33bbf0022efdf66f27aeaf4f21109de20cbede7072b41338bb09404]

wmt14-references:
  credit: Ten further references for WMT14's news test, by Ott and others (2018)
  terms: CC BY-NC
  form: references
  base: facebookresearch/analyzing-uncertainty-nmt/5b0760e6edc1de7c2c3b4050c3196e423ba3caf9/
  files:
    - [extra, en-de, wmt14-en-de.extra_refs.gz, edf552f7dc52381ccf07d0a2e3db32ae6753900a242bc9b5be9197bda220bf25]
    - [extra, en-fr, wmt14-en-fr.extra_refs.gz, be2c310785f796f64559fd340237a2b49eb4978ec02945ba5dfaf444c41a2569]

muse:
  credit: MUSE, by Conneau and others; French and Spanish from a third party's copy
  terms: CC BY-NC 4.0
  form: dictionary
  files:
    - [train, en-de, fe1ixxu/Contextual_Mapping/2e1ac1592f624c8f9bde5ed6ec98126084ecce94/data/dict/en-de.0-5000.txt, 40d1e119564e15233bfb822bf13e7ff0aa11c19b94ee0ff26c4d5d4d45e68bb8]
    - [test, en-de, fe1ixxu/Contextual_Mapping/2e1ac1592f624c8f9bde5ed6ec98126084ecce94/data/dict/en-de.5000-6500.txt, 142f68871e9a7bee04bef7df9a6baf27c8a4dee383c7153331157356b2d6ce97]
    - [train, en-nl, fe1ixxu/Contextual_Mapping/2e1ac1592f624c8f9bde5ed6ec98126084ecce94/data/dict/en-nl.0-5000.txt, 954a370812239f502d64050aa636aad5b55f92bc6c880f0518d88b0f5ec78b77]
    - [test, en-nl, fe1ixxu/Contextual_Mapping/2e1ac1592f624c8f9bde5ed6ec98126084ecce94/data/dict/en-nl.5000-6500.txt, 27bcf2de71ea6857a8e564566a03d20312e2f23d1c07289a3c15b10d3e2693a7]
    - [train, en-ar, fe1ixxu/Contextual_Mapping/2e1ac1592f624c8f9bde5ed6ec98126084ecce94/data/dict/en-ar.0-5000.txt, f67709cbb32fb3b94c041bd0cbc2d71545e1382cde29f747eca9d5e980d4e3ac]
    - [test, en-ar, fe1ixxu/Contextual_Mapping/2e1ac1592f624c8f9bde5ed6ec98126084ecce94/data/dict/en-ar.5000-6500.txt, 872b0ce3a5f74c716c7a09aab6634b64cf5b1d5a5a5a32f8737a54610f8d0ee4]
    - [train, en-fr, bala-srini-32/CSE293_NLP/0115616d063c7ee0cafd8fea3dce247870132076/data/crosslingual/dictionaries/en-fr.0-5000.txt, 96cfce2c345fdbf254310d63fc7230bc23529d4ecc669bb4a5e6bbede5db3182]
    - [test, en-fr, bala-srini-32/CSE293_NLP/0115616d063c7ee0cafd8fea3dce247870132076/data/crosslingual/dictionaries/en-fr.5000-6500.txt, ff4855a4cecf168652d8dff2870a9edb43b94dac0fc0eacaef27457af91f5d01]
    - [train, en-es, bala-srini-32/CSE293_NLP/0115616d063c7ee0cafd8fea3dce247870132076/data/crosslingual/dictionaries/en-es.0-5000.txt, 2f149f002bb0d131037073d84bc8037f4162853e338c79c6a2ea0a2f93e80eed]
    - [test, en-es, bala-srini-32/CSE293_NLP/0115616d063c7ee0cafd8fea3dce247870132076/data/crosslingual/dictionaries/en-es.5000-6500.txt, 5518d6b3536d8fc39ceddb999da2a97bb79cb129a656460949ac4deef465277c]

tico19-memory:
  credit: TICO-19's translation memories
  terms: CC0
  form: memory
  base: tico-19/tico-19.github.io/d97615f9cffa28ec7de571e00fbd513e5a1c7fc7/data/
  files:
    - [all, en-ar, TM/all.en-ar.tmx.zip, 9f08855934280255d0da67accb921939a64e8c72fdcca9ede0f473bf36a09468]
    - [all, en-fr, TM/all.en-fr.tmx.zip, 6163c12be9aca3fd11a2d86f762f61d7f5f0608b22afb60bab6e5415d9c455e2]
    - [all, en-es, TM/all.en-es-LA.tmx.zip, f99ead6835c6e039424c3a425fc5bda56e89d1b901b0aeb461c40455ac5fa185]
    - [all, en-ru, TM/all.en-ru.tmx.zip, efe7076a35e82bb0987d4e2e768f1729190acc6fd15c4a821362afd10d600994]
    - [all, en-zh, TM/all.en-zh.tmx.zip, 094d85c551124723d3ada75db50272c7301bd045df4805eb38e2060b51bfe80d]

tico19-terms:
  credit: TICO-19's term lists, by Facebook and Google
  terms: CC0
  form: dictionary
  base: tico-19/tico-19.github.io/d97615f9cffa28ec7de571e00fbd513e5a1c7fc7/data/
  files:
    - [facebook, en-fr, terminologies/f_en-fr_XX.csv, b0e1d6a6c1e69acdc01eb1f58482606b04cce727059e075ef9fd7b233c32215d]
    - [google, en-fr, terminologies/g_en_fr-FR.csv, 3ade82a0cb98036bb0d24ec1b3ae356320c52c4e3aef73413beae78a44de6aba]

xl-wa:
  credit: SapienzaNLP's XL-WA
  terms: CC BY-NC-SA 4.0
  form: gold-links
  base: SapienzaNLP/XL-WA/f5c9ea26daa4e53e5f3fa133a45e1bede1db816d/data/
  files:
    - [dev, en-nl, nl/dev.tsv, 6a82bd84165aad3df96d36159098486f337fce0554db26c13d4c1fef27dc985f]
    - [test, en-nl, nl/test.tsv, f0a9a51cff03ee0885a6687cd33859749d71b906a12cc7816111ee883ae2be39]
    - [train, en-nl, nl/train.tsv, 13ffca616382c5f98f1ea2acdb3f151c1207d5093cf3732aaf43193f2b62e2a0]
    - [dev, en-es, es/dev.tsv, 3002d91e64d9e51e757316270c57bfcb5466f0a168988f6b500232e24c94529f]
    - [test, en-es, es/test.tsv, ed58830737e510299abc69df81fc922c4ae321a327f9eacd166f63bf995dba5e]
    - [train, en-es, es/train.tsv, fa45c84995be20e4e892c2367c550d1cb00eb353ab4b60ef5ad559a4f7cd88bc]
    - [dev, en-hu, hu/dev.tsv, 80366746f190a5b079067e3a7364a69da2f702aa9833403d583e35acb177f990]
    - [test, en-hu, hu/test.tsv, 10f7f018bd94423e1bd15b9cb1d672d5de1289ae5f447d2d08617aed526faf63]
    - [train, en-hu, hu/train.tsv, f6e1e24ec3f79f7dd5e24cc8dd1075d2aa4827deb355c9618817c9cc96328f9d]
    - [dev, en-ru, ru/dev.tsv, 5258645c1c9bf236534106a13195c6bbe16b6c1a8dde2608aba9c6a2b7b52cff]
    - [test, en-ru, ru/test.tsv, 73012f38e6438476e59d2a597efe1afe7e8ca6d91775f6f5bf69b84ca540b555]
    - [train, en-ru, ru/train.tsv, 7e2c1131f6c15fe877008b6c469066e4dd6d72517a0e5898e9ec95967c0e7b3d]

gold-links:
  credit: Hansards (Och and Ney) and TsinghuaAligner, through awesome-align
  terms: Not stated
  form: gold-files
  base: neulab/awesome-align/5f150d45bbe51e167daf0a84abebaeb07c3323d1/examples/
  files:
    - [text, en-fr, enfr.src-tgt, 19d56c3de3634ab8420d553df4d9dfd849502b18225f1599382e98a6de9cfc72]
    - [links, en-fr, enfr.gold, 0a11b51cba8a92a7608fb00884cb3cf50fe0fcc4e4aa92d70624fd11451c4ddd]
    - [text, zh-en, zhen.src-tgt, 2a35fb66ad1631587cd00fbd11255dd9a8f4c11413b90aaa10f20d7f1a1cd9a9]
    - [links, zh-en, zhen.gold, 39e4de909481013653a9bf2b3b0520d9b75c728eff4ff769bd8d11f9cc703a5d]

treebanks:
  credit: "Universal Dependencies: English EWT, German and Arabic PUD, Dutch Alpino"
  terms: CC BY-SA (4.0 for EWT and Alpino, 3.0 for PUD)
  form: conll
  base: UniversalDependencies/
  files:
    - [dev, en, UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-dev.conllu, 531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6]
    - [test, en, UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-test.conllu, e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd]
    - [test, de, UD_German-PUD/ff80846ae60a0a70fc4d6251ef73e6a483a620ee/de_pud-ud-test.conllu, a530bdb50349bbd7c13706b6a759a9d73e8f514fff41fbf27149e914b0c3e723]
    - [test, nl, UD_Dutch-Alpino/95e374a608d114ec6c6b32f0fbd5f324d29ef286/nl_alpino-ud-test.conllu, f5b5000fcbb6745d42f7cccf3986bb2550f9b56a171b0d4808fb45d2df7972a2]
    - [test, ar, UD_Arabic-PUD/be733f45d21f42d506c62930f806ed2182a5ee3d/ar_pud-ud-test.conllu, a6d574a46815f6d6e7fa2e92944a2bbde0acaad5013010d92a99f1ef711ce17b]

europarl-entities:
  credit: "Agerri and others (2018), annotated by Nora Aranberri"
  terms: Europarl's terms
  form: conll
  base: ixa-ehu/ner-evaluation-corpus-europarl/40e84e215a35c7e46c1b169ad88ab55108a8b0de/
  files:
    - [test, en, en-europarl.test.conll02, c760bdac18678e8715c5ef882516006cc4cb08564abfebcd63e4075b00d07efc]
    - [test, de, de-europarl.test.conll02, 0441cd4f8895f8fbe18e5660388fbfc7c423eaf80c93f67fe75f6f4f5ba7cc04]

xsid:
  credit: "xSID 0.7, by van der Goot and others"
  terms: CC BY-SA 4.0
  form: conll
  base: mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/
  files:
    - [valid, en, en.valid.conll, 2d767f14a238dff33ddcd8411a54ce5a5b36ffb4058e8963b3860f588992722d]
    - [valid, de, de.valid.conll, 36fa82c92a5da4b53330d38f5f0c4b80b9cdafe8b0a320d4baab6e2de8f63ef8]
    - [valid, nl, nl.valid.conll, 44f2f86d1f7ead74434d7ea7ff6905458c64c4d63119825f6a4bdc994c90ad1a]
    - [valid, ar, ar.valid.conll, b06a509a5bcec84c68825c6e595890ff9a2a4b16e790bdd853d160323545d689]
    - [test, en, en.test.conll, 4d1590a0d9f63172c477a33046dd1821414990a44c6ff4de698a1c3b7dd3ac88]
    - [test, de, de.test.conll, 3940bd10101babf1c29ae238d2c788a91e4b25b9dbd5b7a162de52cab552354b]
    - [test, nl, nl.test.conll, ae6164b5cb505010d16d85711a87a7f105a2651e0df6a89496d32b4078216ca3]
    - [test, ar, ar.test.conll, 3153e7b07c6e73e5641eca5813ce1fa81b746428d1c4078829a9c009627a770a]

text-berg:
  credit: "Text+Berg, as released with Bleualign by Sennrich and Volk"
  terms: GPL-2
  form: gold-sentences
  base: thompsonb/vecalign/f37262758955133d0c9ef1fdff45eba25842a62c/bleualign_data/
  files:
    - [dev, de, dev.de, 5d12cb447af018110366346298b207e0bf7ea7d93c7485ab1f22b239a6bde939]
    - [dev, fr, dev.fr, 48d455256e00a4635d2cd79011111742e1f85bb3db4aa09a129ae31b5ddac0df]
    - [dev, gold, dev.defr, f8594becca8020358b8fc9498ce4e77203b95fdecf276640dd7fdbf3ffb3cb1a]
    - [test0, de, test0.de, 6c9b49e7b931340238b8c983e21e7224199d70ff3e6cc48d32826117c1a4149c]
    - [test0, fr, test0.fr, 0a78e4cbf38c215d279dfb73b8332f787603c3a6b75bc966d58c7b3cbb814f45]
    - [test0, gold, test0.defr, 350c4690cde7734f81c16d4f85e638b92bbd6050a7c2f1e2d5eeeab702d24bc3]
    - [test1, de, test1.de, 7f01458158071daa996bcc4d2b8d87ce10507107d84487893b4f39a825ded8ee]
    - [test1, fr, test1.fr, 5647538c911fdf5d9ae409e2363bdac79510b33009669efb2fc84e8ecd9f5e53]
    - [test1, gold, test1.defr, 2778d9bab2ba10ff545922bf3590199ec2da65ff2172d1444e772565f658894c]
    - [test2, de, test2.de, e4ff28e8aa65908bf62f0e660c8698842ab1b8faa32a278c1a8c1e6068eef3c1]
    - [test2, fr, test2.fr, fe3d03c25a18fea8bd9c34b93e5d6a75b73c68038b6631af459b404c1d156e1c]
    - [test2, gold, test2.defr, d04c96b564bdff39bacfdd2372197f46fbc3eb6c6e786b0689f82c9aac9bacdd]
    - [test3, de, test3.de, 7d95dbddbca7a698aaf4dd4f4de46fdf76f88aca0453ed8e9c39194e586081fb]
    - [test3, fr, test3.fr, 0b062cef15a767bc0eefbd5896fbe9011651a4c0560e85022256c29d16b203b7]
    - [test3, gold, test3.defr, 415f823cb81b29de2304c7b7ad43419e2d07da7c2bc201f9535e084db8ff1fe9]
    - [test4, de, test4.de, 6ef113fb4c3293afc06c19a1d54f7803498d4098062532c36b45f0744cefa4b7]
    - [test4, fr, test4.fr, 4a204e43ebb0082c73a2d388740d2c670a9bbf35255a130746f80977c389262e]
    - [test4, gold, test4.defr, df9d8b7fb9465694490993194e8a60498e0ba5553b3ce1e806f3a4f7b716dfc3]
    - [test5, de, test5.de, fd31af1e3f12eacbf7e0dbb7731becd89d1520e35f06bc499391213fa9498e22]
    - [test5, fr, test5.fr, 45407c198f1c146303c673774d64c59d8cbf4f48831c42a818f58511b88e5fa8]
    - [test5, gold, test5.defr, 18184563dfe4ce925e229c1ebc2ace7d284d9c8e7564dfcf17ec8cd714dfa834]
    - [test6, de, test6.de, bf07dcf6c44b4a02a559f6221e6536bd79c9ca98f76e63f69449d19286b4395a]
    - [test6, fr, test6.fr, 9326d420f1153001d763a4b776c01738cf4c95e3e96e7dc97f75c5bff2b438d1]
    - [test6, gold, test6.defr, b5ec6c51be9508b41e056fb6dbee2174dc320dc9c83233d39818141492f70bca]

validity:
  credit: "Goldfish, by Chang and others (2024); FLORES's lengths, by Petrov and others (2023)"
  terms: No licence stated for Goldfish's tables; MIT for the lengths
  form: tables
  files:
    - [belebele, table, tylerachang/goldfish/f0e932209dcf12c7defe4916523dc78c9e29bf28/data/belebele_scores.tsv, fb983cd0c81acef5f03ef657bff4f18d0a30157e0eb18ed5bcc5d2d79fd6bac7]
    - [flores, table, tylerachang/goldfish/f0e932209dcf12c7defe4916523dc78c9e29bf28/data/flores_logperplexities.tsv, c34699593f7ace04f332082f3b1e0daa2ca40e42018a958931246f7d606b005c]
    - [lengths, table, AleksandarPetrov/tokenization-fairness/365c3f85bdb302fdcf6d389f5f1651e4ef041741/assets/tokenization_lengths.csv, 68ef66ea899d5f500ca2d1260a4f158ad8fdf8a18a36ce590d83828e8fc62dcc]
    - [languages, table, AleksandarPetrov/tokenization-fairness/365c3f85bdb302fdcf6d389f5f1651e4ef041741/assets/flores_language_map.csv, d32106771bedb7e37bf104238e984cd9293d3c60c14684f8f069332f5cf99cfc]

# The papers' own corpora. These addresses have not been tried, so they have no checksums.

paracrawl:
  credit: ParaCrawl release 6
  terms: See the publisher
  form: stream
  url: https://s3.amazonaws.com/web-language-models/paracrawl/release6/en-{other}.txt.gz

europarl:
  credit: Europarl version 8, from OPUS
  terms: See the publisher
  form: opus
  url: https://object.pouta.csc.fi/OPUS-Europarl/v8/moses/{pair}.txt.zip

un:
  credit: The United Nations Parallel Corpus, from OPUS
  terms: See the publisher
  form: opus
  url: https://object.pouta.csc.fi/OPUS-UNPC/v1.0/moses/{pair}.txt.zip

flores200-archive:
  credit: FLORES-200 devtest in all of Europarl's and the UN's languages, by the NLLB team
  terms: CC BY-SA 4.0; not to be re-hosted as plain text
  form: tar
  url: https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz
  names: {
    ar: arb_Arab, bg: bul_Cyrl, cs: ces_Latn, da: dan_Latn, de: deu_Latn, el: ell_Grek,
    en: eng_Latn, es: spa_Latn, et: est_Latn, fi: fin_Latn, fr: fra_Latn, hu: hun_Latn,
    it: ita_Latn, lt: lit_Latn, lv: lvs_Latn, nl: nld_Latn, pl: pol_Latn, pt: por_Latn,
    ro: ron_Latn, ru: rus_Cyrl, sk: slk_Latn, sl: slv_Latn, sv: swe_Latn, zh: zho_Hans,
  }

fasttext-wikipedia:
  credit: fastText's Wikipedia vectors, by Bojanowski and others
  terms: See the publisher
  form: vectors
  url: https://dl.fbaipublicfiles.com/fasttext/vectors-wiki/wiki.{other}.vec

elmo:
  credit: The English and German ELMo models of Schuster and others
  terms: See the publisher
  form: elmo
  url: https://www.dropbox.com/s/{other}?dl=1
  names:
    en: 1h62kc1qdcuyy2u/en_weights.hdf5
    de: 2kbjnvb12htgqk8/de_weights.hdf5
    options: ypjuzlf7kj957g3/options262.json
