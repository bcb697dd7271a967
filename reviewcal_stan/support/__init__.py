"""Plumbing that knows nothing of reviews. The light pieces are imported from here."""

from .arguments import as_path, as_plain, ends, require_whole, with_values
from .arrays import BoolArray, FloatArray, IntArray
from .errors import ConvergenceWarning, InputError, ToolchainError, stop
from .notices import CHECK, DETAIL, STOP, Kind, Notice, warn
from .resources import bundled
from .strings import as_cell, as_command, as_word, count_of, from_cell, listing, printable, quoted
from .wording import Edge, Setting, Text, Words, joined, text
