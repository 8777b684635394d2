"""Text and what is known of it, apart from any file format.

- Data types: `corpus`, `links`, `dictionary` and `vectors`.
- Words: `words` (the tokenizers), `icu`, `markup` and `languages`.
- The check of a corpus: `checks` runs `slips`, `language_checks`, `mojibake` and `unsegmented`.
  `link_checks` is the check of links. Both give `findings`.
"""
