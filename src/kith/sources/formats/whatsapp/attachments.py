"""Tells the documents that were sent in a chat from the export that they lie beside."""

import re

from kith.sources.detect import faults_of
from kith.sources.files import InputFile
from kith.sources.formats.whatsapp import reader

# iOS puts a number before the name of each attachment.
_EXPORT_NAME = re.compile(r"_chat\.txt|(?!\d{8}-)(?=.*whatsapp).*\.txt", re.IGNORECASE)
_MEMO = "whatsapp attachments"


def is_attachment(file: InputFile) -> bool:
    """A chat or a table that someone sent as a document is not the user's own history."""
    if _EXPORT_NAME.fullmatch(file.name):
        return False  # People send their exports to themselves, to get them off the phone.
    folder_memo = file.neighbours[0].memo
    if _MEMO not in folder_memo:
        folder_memo[_MEMO] = _attached_in(file.neighbours)
    return file.name in folder_memo[_MEMO]


def _attached_in(folder: list[InputFile]) -> set[str]:
    names: set[str] = set()
    for export in folder:
        if _EXPORT_NAME.fullmatch(export.name):
            with faults_of(export):
                names.update(reader.attached_names(export))
            export.release()
    return names
