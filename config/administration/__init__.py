"""The admins' overview and site settings. They are here because they speak of every app."""
