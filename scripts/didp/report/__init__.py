"""One page about a round, for somebody who was not there."""
