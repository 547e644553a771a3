"""Finding text, to search for it or to destroy it."""
