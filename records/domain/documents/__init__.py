"""The document: its fields, when it is valid, and how two differ."""
