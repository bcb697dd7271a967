"""`python -m reviewcal_stan` is the `reviewcal` command."""

from .cli import main

if __name__ == "__main__":
    main()
