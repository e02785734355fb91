"""Computations in child processes, each cached until something that it read changes."""
