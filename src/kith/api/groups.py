"""`kith.groups`."""

from kith.api._home import Home


class Groups:
    def __init__(self, home: Home) -> None:
        self._home = home
