"""A file becomes a grid of text, and a cell an id or a number."""
