"""Word alignment: fast_align, symmetrization and the alignment error rate."""
