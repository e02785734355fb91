"""Works that can be cited, from BibTeX files."""
