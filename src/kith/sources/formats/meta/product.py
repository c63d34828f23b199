"""Tells Instagram from Messenger. They share one schema, so only paths give them away."""

import re

from kith.sources.files import InputFile

INSTAGRAM = "instagram"
MESSENGER = "messenger"

_ROOTS = {
    "your_instagram_activity": INSTAGRAM,
    "your_facebook_activity": MESSENGER,
    "your_activity_across_facebook": MESSENGER,
    "e2ee_cutover": MESSENGER,
}
_BRANDS = {"instagram": INSTAGRAM, "facebook": MESSENGER, "messenger": MESSENGER}
_ROOT_OF_A_LINK = re.compile(rf'(?:"uri": ?|"thread_path": ?|src=|href=)"({"|".join(_ROOTS)})\\?/')


def product_of(file: InputFile) -> str | None:
    """None if nothing says."""
    folders = file.path.split("/")[:-1]
    if root := next((root for root in _ROOTS if root in folders), None):
        return _ROOTS[root]
    if link := _ROOT_OF_A_LINK.search(file.head):
        return _ROOTS[link[1]]
    # Old exports have no root folder, but the ZIP is called "facebook-NAME". Folders further up
    # are the user's own and prove nothing.
    top = folders[-4:-3] if folders[-3:-2] == ["messages"] else folders[-1:]
    words = re.findall("[a-z]+", " ".join(top).lower())
    named = {_BRANDS[word] for word in words if word in _BRANDS}
    if len(named) == 1:
        return named.pop()
    return MESSENGER if file.relative("../../autofill_information.json") else None
