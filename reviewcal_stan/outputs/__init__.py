"""The files that a run writes, and the page."""
