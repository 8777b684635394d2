"""The error and the warning that isolingua raises about its input."""


class InputError(ValueError):
    """A file, model or setting cannot be used. The message says where and why."""


class InputWarning(UserWarning):
    """The work went on, but the result may not be what was meant."""
