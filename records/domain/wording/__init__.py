"""Fields, numbers and results in words."""
