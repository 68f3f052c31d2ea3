"""The readers, which turn each kind of file into a `ParsedFile`, and the heuristics that they share."""
