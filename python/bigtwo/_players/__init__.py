"""Who chooses the moves: the built-in bots, advice, rollouts and outside players."""
