"""Studies on simulated conferences, whose truth is known."""
