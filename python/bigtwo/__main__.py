"""`python -m bigtwo` runs the command line."""

import sys

from bigtwo.cli import main

if __name__ == "__main__":
    sys.exit(main())
