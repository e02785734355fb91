"""The third step: a Document and the World's answers to a Page."""
