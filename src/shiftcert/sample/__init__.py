"""From what a user holds to one value per row."""
