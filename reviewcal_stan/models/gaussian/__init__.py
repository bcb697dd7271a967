"""The families in which a score is normal around quality plus bias."""
