# The papers' own corpora, models and sizes. It needs the internet and a GPU, and it has not been
# run at full size.

languages:
  en: {model: google-bert/bert-base-uncased, subwords: false}
  de: {model: dbmdz/bert-base-german-uncased, subwords: false, corpora: [paracrawl]}
  nl: {model: GroNLP/bert-base-dutch-cased@v1, subwords: false, corpora: [paracrawl]}
  ar: {model: asafaya/bert-base-arabic, subwords: false, corpora: [un]}
max_pairs: 500000
symmetrize: forward
quota: all
senses: true
gold_links: xl-wa
gold_languages: [nl, es, hu, ru, fr, zh]
static_vectors: wikipedia
elmo_weights: elmo
budgets: [100000, 300000, 1000000, 3000000]

lm_languages: [en, bg, cs, da, de, el, es, et, fi, fr, hu, it, lt, lv, nl, pl, pt, ro, sk, sl, sv]
training_text: [europarl]
test_text: flores200-archive
pretrained_rows: 1012
# The batch size and the number of checkpoints are ours.
recipe:
  vocabulary: 32000
  layers: 30
  width: 576
  feed_forward: 1536
  heads: 9
  key_value_heads: 3
  block: 1024
  batch: 16
  epochs: 3
  learning_rate: 0.0003
  saves: 10
joint_vocabulary: 150000
paraphrase_corpora: [europarl]
