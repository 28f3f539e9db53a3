"""Hands in bulk: simulation, the batch environment and the measuring of players."""
