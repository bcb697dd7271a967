"""Reviews and a model become a `Posterior`."""
