"""The pages on which staff review, correct and answer for records."""
