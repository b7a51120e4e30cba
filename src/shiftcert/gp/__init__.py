"""Does a Gaussian process's decision survive another kernel?

`certify` bounds it over a whole band of kernels, and needs only NumPy and SciPy. `audit` searches
for a kernel that overturns it (Stephenson et al. 2022). That and `fit` need torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
