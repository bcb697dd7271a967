"""Scoring models on reviews that they have not seen."""
