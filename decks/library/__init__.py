"""The public library: listing, search, browsing and favourites."""
