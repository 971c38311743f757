"""What ortx raises and warns, and how it words a Python operator's exception."""


class OrtxError(RuntimeError):
    """A problem that the user can mend; the message says how."""


class DeclarationError(OrtxError, TypeError):
    """An operator, plugin or type is declared wrongly."""


class ResultError(OrtxError):
    """A Python operator returned something that its declaration does not allow."""


class PluginWarning(RuntimeWarning):
    """A plugin is broken, or runs its Python fallbacks."""


def describe_exception(error: BaseException) -> bytes:
    """The text that ONNX Runtime reports when a Python operator raises."""
    import traceback

    if isinstance(error, ResultError):
        text = str(error)
    else:
        # The cause comes first, for whoever shows only one line.
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        text = f"{cause}\n{''.join(traceback.format_exception(error))}"
    return text.encode("utf-8", "backslashreplace")
