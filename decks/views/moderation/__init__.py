"""The pages for reporting, moderating and appealing."""
