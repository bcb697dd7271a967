"""`python -m reviewcal_stan` is the `reviewcal` command."""

import sys
from pathlib import Path

from .cli import main

if __name__ == "__main__":
    # `-m` puts the current folder first on the path, and a user's files there are not ours to run.
    if Path(sys.path[0]) == Path.cwd() != Path(__file__).parents[1]:
        del sys.path[0]
    main()
