"""A game's pieces as a page: cards at true size, a map, tokens and a rulebook."""
