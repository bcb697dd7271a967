"""Samplers, the optimiser and diagnostics. Nothing here knows a family of models."""
