"""Experiments, scripts and labs, each computed in a child process that cannot harm the author's files."""
