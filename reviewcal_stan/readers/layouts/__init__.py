"""Where the reviews lie in a table that someone made themselves."""
