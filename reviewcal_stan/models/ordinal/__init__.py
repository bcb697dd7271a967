"""The robust ordinal family."""
