"""Reads what a script printed: its tables, and its numbers. Whatever has more than one reading is refused."""
