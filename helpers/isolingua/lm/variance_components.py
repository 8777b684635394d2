"""The names by which `chapters/reference_study.py` imports `methods/variance_components.py`."""

from isolingua.methods.variance_components import UPPER_QUANTILE, estimate_components

UPPER = UPPER_QUANTILE
analyse = estimate_components
