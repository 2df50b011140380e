"""From a saved report to a Rocq project. Nothing here is trusted: Rocq checks what it writes."""
