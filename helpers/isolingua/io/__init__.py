"""Reading and storing: text, corpora, links, dictionaries, downloads, models and the cache."""
