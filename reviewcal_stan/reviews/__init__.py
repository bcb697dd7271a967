"""`Reviews`, their scale, and their arrays."""
