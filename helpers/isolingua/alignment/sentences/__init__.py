"""Sentence alignment: find which sentences of two texts translate each other.

`features.py` measures each side, `band.py` limits the search, `word_table.py` and `group_scores.py`
score the groups, and `lattice.py` finds the best path. `passes.py` repeats that as it learns, and
`aligner.py` is the public function.
"""
