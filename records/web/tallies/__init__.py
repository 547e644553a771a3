"""The pages that take someone from result files to a draft, writing the mapping for them."""
