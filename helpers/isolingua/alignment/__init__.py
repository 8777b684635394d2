"""Word alignment: find which words of a sentence pair translate each other.

Start at `aligner.py`, which has `align`. Each of the three aligners is a folder, whose
`__init__.py` holds its model:

    fast_align/   IBM Model 2 with a diagonal prior (Dyer et al. 2013)
    hmm/          two HMMs trained to agree (Liang et al. 2006), backed off to stems and spelling
    neural/       a multilingual encoder's similarities, decoded by the same HMMs

The other files serve all three. A corpus becomes a `Bitext` (`bitext.py`), a model (`model.py`)
gives each possible link a posterior, and `link_selection.py` selects the links. `registry.py` lists
the aligners by name, and `quality.py` scores links against gold ones.
"""
