"""Open rooms in a running process: a cache of each room's move log, its timers, and pub/sub between processes."""
