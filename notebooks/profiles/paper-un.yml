# As `paper`, with the poster's other training set: the six languages of the United Nations.

base: paper
lm_languages: [en, ar, es, fr, ru, zh]
training_text: [un]
