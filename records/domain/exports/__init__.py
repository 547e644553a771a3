"""The export: its shape, how it is built, and its forms as a table."""
