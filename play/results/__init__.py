"""What finished games leave behind: recaps, histories, standings and deck statistics."""
