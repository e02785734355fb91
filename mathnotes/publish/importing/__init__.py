"""Bringing an existing note, script or notebook into the checkout."""
