"""The last step: what the Pages say of each other, and what is made of them all."""
