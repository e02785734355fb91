"""The second step: what the Documents name is planned and computed, each job in a child process."""
