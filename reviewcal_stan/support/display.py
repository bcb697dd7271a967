"""How our objects show themselves in a notebook."""

from collections.abc import Iterable
from html import escape

from .notices import Notice, labelled
from .strings import printable
from .wording import Edge

_CHECK = ' style="border-left: 4px solid #c96a00; padding-left: 8px"'


def as_html(
    title: str,
    notices: Iterable[Notice],
    lines: Iterable[str],
    calls: dict[str, str],
    table: str = "",
) -> str:
    """The checks, the lines, a table in HTML, and what to call next. No text is run or typeset."""
    parts = [f"<p><strong>{escape(printable(title))}</strong></p>"]
    parts += [f"<p{_CHECK}>{escape(line)}</p>" for line in labelled(notices, Edge.PYTHON)]
    parts += [f"<p>{escape(printable(line))}</p>" for line in lines]
    parts.append(table)
    if calls:
        steps = (f"<li><code>{escape(call)}</code> {gives}</li>" for call, gives in calls.items())
        parts.append(f"<p>Next:</p><ul>{''.join(steps)}</ul>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
