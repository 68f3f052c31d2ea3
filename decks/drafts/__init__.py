"""Creating decks and editing their working copies."""
