"""The exceptions and warnings that callers can catch."""

from typing import Any, LiteralString

from .wording import Edge, Text, Words, joined, text


class InputError(ValueError):
    """The reviews or an option cannot be used. The message names the cause and the way out."""

    def __init__(self, message: Words) -> None:
        self.text: Text = joined([message])
        super().__init__(self.text.worded(Edge.PYTHON))


def stop(template: LiteralString, /, **facts: Any) -> InputError:
    """For a message that names a setting."""
    return InputError(text(template, **facts))


class ToolchainError(RuntimeError):
    """CmdStan could not be found, installed or run. The message names the way out."""


class ConvergenceWarning(UserWarning):
    """The sampler or optimiser fell short, so the numbers of this fit are unreliable."""
