"""Disjoint sets of ids, each named by its lowest."""

from collections.abc import Iterable


class Partition:
    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def root(self, member: int) -> int:
        path = []
        while member in self._parent:
            path.append(member)
            member = self._parent[member]
        self._parent.update(dict.fromkeys(path, member))
        return member

    def join(self, members: Iterable[int]) -> None:
        roots = sorted({self.root(member) for member in members})
        for root in roots[1:]:
            self._parent[root] = roots[0]
