"""One page to print: the cards at true size, and a rulebook."""
