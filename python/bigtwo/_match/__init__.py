"""Several hands at one table: the match, its score sheet and its events."""
