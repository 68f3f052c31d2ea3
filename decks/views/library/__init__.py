"""The public pages: the library, a deck, and drawing its cards."""
