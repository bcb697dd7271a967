"""Ways to turn a model and its data into draws or a point."""
