"""Reading and writing files of cards, without Django. Start at `reading.read` and `writers.write`."""
