"""The exceptions and warnings that callers can catch."""


class InputError(ValueError):
    """The reviews or an option cannot be used. The message names the cause and the way out."""


class ToolchainError(RuntimeError):
    """CmdStan could not be found, installed or run. The message names the way out."""


class ConvergenceWarning(UserWarning):
    """The sampler or optimiser fell short, so the numbers of this fit are unreliable."""
