"""Numbers that were typed into a note: finding them, matching them to computed ones, and writing the references."""
