"""`kith.preferences`."""

from kith.api._home import Home


class Preferences:
    def __init__(self, home: Home) -> None:
        self._home = home
