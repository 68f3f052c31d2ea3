"""The feed that mirrors follow."""
