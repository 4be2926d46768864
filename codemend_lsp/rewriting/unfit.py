"""Why a change cannot be made."""


class Unfit(Exception):
    """This way of making a change does not apply to this script; another one may."""


class AlreadySo(Unfit):
    """The script does this already."""


class Declined(Unfit):
    """The wish is understood, and cannot be met. The message tells the user why."""
