"""What the game benchmarks share: a server to measure, and tables of players that talk to it over loopback."""
