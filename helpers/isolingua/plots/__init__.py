"""The book's figures: one style, and a function for each kind. `__init__.pyi` lists them."""

import lazy_loader

from isolingua.extras import require_extra

require_extra("book")
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
