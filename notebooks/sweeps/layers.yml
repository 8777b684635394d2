# Which of BERT's layers map best? Each point encodes the text anew.
chapter: 05_mapping
parameters:
  tables: false
  protocol: independent
grid:
  layers: [[0], [4], [8], [12], [9, 10, 11, 12]]
