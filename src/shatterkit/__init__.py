"""An exact shattering engine: dichotomies, growth functions and proved VC dimensions.

>>> import shatterkit as sk
>>> sk.count("affine", "grid(3,3)")
58

The public names are listed in `__init__.pyi`. Each is imported on first use, so a question loads only what
it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
