"""Co-authors, suggestions, forks and credits."""
