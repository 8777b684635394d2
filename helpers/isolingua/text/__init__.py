"""Text and what is known of it, apart from any file format.

- Data types: `corpus`, `links`, `dictionary` and `vectors`.
- Words: `words` (the tokenizers), `icu`, `markup`, `menu_keys` and `languages`.
- The check of a corpus: `checks` runs `copies`, `mojibake`, `swaps`, `language_checks`, `slips` and
  `unsegmented`. `link_checks` is the check of links. Both give `findings`.
- `screening` acts on the findings: it leaves pairs out, or refuses the corpus.
"""
