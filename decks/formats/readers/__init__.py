"""One module for each kind of file, from its bytes or text to a `Source`."""
