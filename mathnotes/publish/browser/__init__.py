"""Labs in the reader's browser: the files that Python needs there, and which cells it can run."""
