"""Template tags for webhooks."""
