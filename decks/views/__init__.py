"""The HTML views, grouped like the packages that they call."""
