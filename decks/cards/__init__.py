"""Cards as editor cells, diffs and search terms, without Django."""
