"""Backups: a zip file with a manifest and a file of JSON lines per table, which either database can take."""
