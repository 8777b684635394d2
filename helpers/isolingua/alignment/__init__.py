"""Word alignment: three aligners, symmetrization and the alignment error rate."""
