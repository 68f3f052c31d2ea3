"""The running server: its socket, its workers, the ASGI wrapper, health checks and periodic jobs."""
