"""Messages and progress bars, on standard error or in a notebook."""

import importlib.util
import sys
import threading

from tqdm import tqdm


class Bar(tqdm):
    """Without tqdm's thread, or its lock between processes, which a killed worker would leak."""

    monitor_interval = 0


Bar.set_lock(threading.RLock())


def say(message: str) -> None:
    Bar.write(message, file=sys.stderr)


def progress_bar(label: str, total: float, wanted: bool) -> tqdm:
    """A bar that shows on a terminal and in Jupyter, and stays out of pipes and logs."""
    shown = "{desc} {percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} to go"
    style = {"desc": label, "total": total, "leave": False, "bar_format": shown, "smoothing": 0}
    if wanted and "ipykernel" in sys.modules:
        if importlib.util.find_spec("ipywidgets"):
            from tqdm.notebook import tqdm as widget

            return widget(**style)
        return Bar(**style)
    return Bar(**style, disable=None if wanted else True)
