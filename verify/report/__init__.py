"""Results as people read them: Markdown pages that GitHub renders, and the terminal."""
