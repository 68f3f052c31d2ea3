"""The WebSocket of a table or a shared screen."""
