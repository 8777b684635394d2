# The built-in, model-written text. Nothing is downloaded but the models.

base: book
languages:
  de: {corpora: [sample]}
  # Multilingual BERT is a smaller download than XLM-R.
  nl: {model: google-bert/bert-base-multilingual-cased, corpora: [sample]}
  ar: {model: google-bert/bert-base-multilingual-cased, corpora: [sample]}
dictionaries: sample
min_count: 2
quota: all
sense_threshold: 30
lexicon_budget: null
# Your own text gets the usual thresholds back.
own_text: {min_count: 5, quota: 5, sense_threshold: 100, dictionaries: muse}
gold_links: null
gold_languages: [de]
sense_test: sample
static_vectors: train
budgets: [2000, 5000, 10000, 20000]
grid: quick

text_berg: false
transfer_text: {de: [sample], nl: [sample], ar: [sample]}
pair_counts: [100, 300]
treebanks: sample-tags
shared_model: google-bert/bert-base-multilingual-cased
span_tests: {sample-entities: [de, nl, ar]}

models: null
lm_languages: [en, de, nl, ar]
training_text: [sample]
un_languages: [en, ar]
un_text: [sample]
test_text: sample-paraphrases
recipe: {vocabulary: 1024, layers: 2, width: 64, feed_forward: 192, block: 64, epochs: 3}
joint_vocabulary: 2048
paraphrases: sample-paraphrases
paraphrase_epochs: 3
references: sample-paraphrases
translated_languages: [de]
shared_text: [sample]
validity_tables: false
