# The published edition: public corpora, at sizes that two processor cores can manage.

languages:
  en: {model: google-bert/bert-base-uncased, subwords: false}
  de:
    model: google-bert/bert-base-german-cased
    subwords: false
    corpora: [wmt-news, tatoeba, ted, paracrawl-sample, mt-geneval, mucow]
  # A multilingual encoder has too few whole words for the paper's rule, so these pool subwords.
  nl:
    model: FacebookAI/xlm-roberta-base
    corpora: [tatoeba, tatoeba-more, ted, paracrawl-sample, ntrex, europarl-sample]
  ar:
    model: FacebookAI/xlm-roberta-base
    corpora: [tatoeba, mt-geneval, tico19-memory, ntrex]
quota: 5
senses: true
lexicon_budget: 300000
gold_links: xl-wa
gold_languages: [nl, es, hu, ru, fr, zh]
static_vectors: {en: en_core_web_lg, de: de_core_news_lg}
budgets: [20000, 50000, 100000, 200000, 300000]

lm_languages: [en, bg, cs, da, de, el, es, et, fi, fr, hu, it, lt, lv, nl, pl, pt, ro, sk, sl, sv]
training_text: [europarl-sample]
un_languages: [en, ar, es, fr, ru, zh]
pretrained_rows: 100
models: [HuggingFaceTB/SmolLM2-135M, distilbert/distilgpt2]
recipe: {epochs: 2}
seeds: [0, 1]
paraphrase_epochs: 1
