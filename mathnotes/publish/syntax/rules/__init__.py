"""One module for each syntax."""
