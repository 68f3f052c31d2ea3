"""Reviews, reports, decisions, appeals and the audit log."""
