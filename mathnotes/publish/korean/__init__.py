"""What Korean asks of a page: particles, line breaks and search words."""
