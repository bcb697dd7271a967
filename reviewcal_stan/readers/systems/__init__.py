"""One module a review system. Its `read` returns None for any other system's file."""
