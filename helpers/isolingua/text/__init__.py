"""Words and tokenizers; corpora, links, dictionaries and vectors; and checks on them."""
