"""A file becomes a grid of text, and a cell an id or a number."""

from .documents import Document, open_document
from .grid import Sheet, Table, TextArray, as_text, each, grade_key, key, trim
