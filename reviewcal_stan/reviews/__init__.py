"""`Reviews`, their scale, and their arrays."""

from .design import Design
from .scale import Cells, Scale
from .table import Reviews, Source
