"""Games and matches in files."""
