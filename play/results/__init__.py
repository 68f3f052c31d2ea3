"""The results of finished games: recaps, histories, standings and deck statistics."""
