"""What every other folder uses: errors, argument checks, text, card notation and drawing."""
