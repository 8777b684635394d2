# Each language of the profile, under the paper's protocol and under a harder one.
chapter: 05_mapping
parameters:
  full_table: false
grid:
  target_language: [de, nl, ar]
  protocol: [linked, independent]
