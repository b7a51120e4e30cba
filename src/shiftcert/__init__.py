"""Does this result still hold if my assumptions are a little wrong?

Names load on first use, so importing the package costs nothing. ``__init__.pyi`` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
