"""The first step: a file to a Document, with all that can be known of it without a result."""
