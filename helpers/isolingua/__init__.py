"""Compare two languages fairly: map their word vectors, and score their text.

`__init__.pyi` lists the public names, for type checkers, editors and this module alike. Each loads
on first use, so that importing the package is quick and does not load torch.
"""

import lazy_loader

from isolingua.numba_cache import ensure_numba_cache

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

ensure_numba_cache()
