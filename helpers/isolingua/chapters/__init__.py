"""What only notebooks use: their settings, their recorded outputs, and Part II's studies."""

import lazy_loader

from isolingua.extras import require_extra

require_extra("book")
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
