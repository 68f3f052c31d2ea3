"""Finding the cards that ask the same thing: by meaning where there is a model, and otherwise by spelling."""
