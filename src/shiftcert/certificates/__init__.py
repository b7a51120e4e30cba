"""From one value per row to a certificate, a verdict or a comparison of two models."""
