"""Opening, finding, using and closing rooms and groups, from synchronous code."""
