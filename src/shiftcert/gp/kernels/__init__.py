"""Covariance functions: their vocabulary, their text, and their warped and reshaped forms."""
