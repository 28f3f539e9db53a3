"""Learning from play: the review, and the controller for a person at a match."""
