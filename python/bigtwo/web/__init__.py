"""The page that `bigtwo serve` shows. It needs the `web` extra, and has no public Python names."""
