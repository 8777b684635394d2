format: jb-book
root: book/intro
parts:
  - caption: "Findings"
    chapters:
      - file: book/claims
  - caption: "Part I: Mapping words"
    numbered: 1
    chapters:
      - file: notebooks/01_alignment
      - file: notebooks/02_anchors
      - file: notebooks/03_senses
      - file: notebooks/04_geometry
      - file: notebooks/05_mapping
      - file: notebooks/06_languages
      - file: notebooks/07_controls
  - caption: "Part II: Scoring languages"
    numbered: 1
    chapters:
      - file: notebooks/08_metrics
      - file: notebooks/09_comparing
      - file: notebooks/10_paraphrases
      - file: notebooks/11_form_and_meaning
  - caption: "Part III: Your own text and models"
    numbered: 1
    chapters:
      - file: notebooks/12_your_corpus
      - file: notebooks/13_your_model
      - file: notebooks/14_sweeps
  - caption: "Part IV: Beyond the papers"
    numbered: 1
    chapters:
      - file: notebooks/15_links
      - file: notebooks/16_references
      - file: notebooks/17_sentences
      - file: notebooks/18_transfer
      - file: notebooks/19_validity
  - caption: "How to"
    chapters:
      - file: book/sentences
      - file: book/aligners
      - file: book/lexicon
      - file: book/labels
      - file: book/comparing
      - file: book/cluster
      - file: book/extending
  - caption: "Reference"
    chapters:
      - file: book/commands
      - file: book/parameters
      - file: book/api
      - file: book/formats
      - file: book/checks
      - file: book/models
      - file: book/cache
      - file: book/speed
      - file: book/data
      - file: book/glossary
      - file: book/references
