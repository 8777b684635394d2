"""Reading and writing files. A file is read in four steps:

1. `files.py` opens and unpacks it, and `decoding.py` turns its bytes into text.
2. `readers.py` detects its format from the table `FORMATS`, and calls a reader in `formats/`.
3. The reader returns lines, a table, a translation memory or a folder (`content.py`).
4. `pairs.py` takes two languages from that content, or `sentences.py` takes one.

The public functions are in `corpus.py`, `text.py`, `dictionary.py`, `links.py` and `vectors.py`.
"""
