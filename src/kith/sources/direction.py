"""Tells which way a list of messages runs, for exports that do not promise one."""

from collections.abc import Iterable
from itertools import pairwise

#: So many messages are enough to tell, even with a change of the clocks among them.
SAMPLE_SIZE = 200


def steps_back(times: Iterable[int]) -> int:
    """Above 0 for a list that runs newest first, below 0 for oldest first, 0 if it cannot tell."""
    return sum((later < earlier) - (later > earlier) for earlier, later in pairwise(times))
