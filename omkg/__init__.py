"""Evaluate ontology matching systems into a validated knowledge graph.

The exports are listed in `__init__.pyi`. Each is imported on first use, so that `import omkg` costs little.
"""

import lazy_loader

from omkg.model.version import VERSION

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
