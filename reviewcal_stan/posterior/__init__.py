"""What a fit is, and how it is stored."""

from .posterior import Posterior
from .provenance import BiasCheck, Provenance
