"""The import and download pages."""
