"""A table's rules: options, presets, house rules, files, explanations and scoring."""
