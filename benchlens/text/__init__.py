"""Question text: embeddings, boilerplate, keywords and the judges of duplicates."""
