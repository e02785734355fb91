"""`mathnotes import`: brings an existing note, with its script or notebook, into a site. `bringing` has the steps."""
