"""Finds the owner of a Snapchat export."""

from kith.sources import html_page
from kith.sources.detect import faults_of
from kith.sources.files import InputFile
from kith.sources.reading import Member
from kith.text.names import clean_name

_PLACES = (
    "account.json",
    "../json/account.json",
    "../../json/account.json",
    "account.html",
    "../account.html",
)


def owner_of(file: InputFile) -> Member | None:
    for account in filter(None, map(file.relative, _PLACES)):
        if "snapchat owner" not in account.memo:
            with faults_of(account):
                account.memo["snapchat owner"] = _owner(_basic_information(account))
            account.release()
        owner: Member | None = account.memo["snapchat owner"]
        if owner:
            return owner
    return None


def _basic_information(account: InputFile) -> dict[str, object]:
    if account.name.endswith(".json"):
        section = account.json_object.get("Basic Information")
        return section if isinstance(section, dict) else {}
    table = ([cell.text() for cell in row.iter()] for row in html_page.parse(account).css("tr"))
    pairs = [cells for cells in table if len(cells) == 2]
    return {clean_name(label).rstrip(":"): value for label, value in reversed(pairs)}


def _owner(information: dict[str, object]) -> Member | None:
    username, name = (clean_name(str(information.get(key) or "")) for key in ("Username", "Name"))
    return Member(username, username, True, (name,) if name else ()) if username else None
