"""`Trellis`, and the reading of its arguments."""
