"""Where the bundled Stan programs and example data are."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """`stan` or `data`: inside the package once installed, beside it in a clone."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
