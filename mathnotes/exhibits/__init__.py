"""Tables and finished pictures as plain data, which `figures` makes and a Report holds."""
