# Rounds of normalization, words or senses, the neighbours of CSLS, and the seed.
chapter: 05_mapping
parameters:
  full_table: false
grid:
  iterations: [0, 1, 5]
  level: [word, sense]
  csls_k: [1, 10]
  seed: [0, 1]
