"""Saves the settings of one form."""

from collections.abc import Mapping

from kith.errors import KithError
from kith.web.pages.page import Page

SAVED = "settings.done_saved"


def change(page: Page, values: Mapping[str, str]) -> None:
    """All or none: half of a new endpoint would send one server the key of another."""
    before, changed = page.kith.config.get(), []
    try:
        for key, value in values.items():
            if value != str(getattr(before, key)):
                page.kith.config.set(key, value)
                changed.append(key)
    except KithError:
        for key in changed:
            page.kith.config.set(key, str(getattr(before, key)))
        raise
