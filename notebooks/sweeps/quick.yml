# As `normalization`, with fewer rounds and one seed.
chapter: 05_mapping
parameters:
  full_table: false
grid:
  iterations: [0, 5]
  level: [word, sense]
  csls_k: [1, 10]
  seed: [0]
