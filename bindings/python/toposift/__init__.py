"""An offline geoparser. It finds the place names in text, and gives each its GeoNames entry and coordinates.

>>> import toposift
>>> toposift.parse("Floods in Sylhet").mentions[0].place.country
'BD'
"""

from ._geoparser import Geoparser, parse
from ._native import __version__
from ._places import Alternative, Area, Candidate, Neighbour, Place
from ._results import Evidence, Mention, Result

__all__ = [
    "Alternative",
    "Area",
    "Candidate",
    "Evidence",
    "Geoparser",
    "Mention",
    "Neighbour",
    "Place",
    "Result",
    "__version__",
    "parse",
]
