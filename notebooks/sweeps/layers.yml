# Which of BERT's layers map best? Each point encodes the text anew.
chapter: 05_mapping
parameters:
  full_table: false
  protocol: independent
grid:
  layers: [[0], [4], [8], [12], [9, 10, 11, 12]]
