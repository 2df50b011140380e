"""The commands that belong to this paper: `tree` and `data`."""
