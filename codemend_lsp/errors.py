"""The one exception that is meant for the user's eyes."""


class Refusal(Exception):
    """CodeMend cannot do this; the message names the cause and, where there is one, the fix."""


class NotPython(Refusal):
    """The file holds no Python at all."""
