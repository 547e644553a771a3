"""Hashing, signing and auditing exports."""
