"""Messages and progress bars, on standard error or in a notebook."""

import importlib.util
import sys

from tqdm import tqdm


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def progress_bar(label: str, total: int, wanted: bool) -> tqdm:
    """A bar that shows on a terminal and in Jupyter, and stays out of pipes and logs."""
    if wanted and "ipykernel" in sys.modules:
        if importlib.util.find_spec("ipywidgets"):
            from tqdm.notebook import tqdm as widget

            return widget(desc=label, total=total, leave=False)
        return tqdm(desc=label, total=total, leave=False)
    return tqdm(desc=label, total=total, leave=False, disable=None if wanted else True)
