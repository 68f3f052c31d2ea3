"""The pages of finished games."""
