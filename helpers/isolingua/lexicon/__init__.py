"""Bilingual lexicons from parallel text. `building` runs the steps, in this order:

1. `tagging` marks each token as a content word, function word, number or symbol.
2. `terms` finds the source's multiword terms.
3. `phrase_pairs` pairs each occurrence of a word or term with the words that it is linked to.
4. `candidates` sums those pairs, for some words at a time, and `confidence` scores the sums.
5. `entries` makes the table that `glossary.Lexicon` holds, and `export` writes it.

`loading` reads an exported table back, and `inflections` merges its entries by base form.
"""
