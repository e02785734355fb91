"""The third step: makes a Page from a Document and what it asks of the World."""
