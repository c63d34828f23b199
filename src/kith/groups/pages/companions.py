"""The files that show a digest in another form. They never outlast the text that they show."""

import re

from kith.groups.files import saved
from kith.groups.files.folder import Folder
from kith.groups.files.history import Options
from kith.text.words import HAS_HAN

PART_CHARS = 1_500

_CURLY = str.maketrans("「」《》", "“”“”")


def of(folder: Folder, file: str) -> list[str]:
    named = re.compile(re.escape(file.removesuffix(".md")) + r"\.(?:html|png|part\d+\.txt)")
    return list(filter(named.fullmatch, folder.files()))


def shown(text: str) -> tuple[list[saved.Line], str]:
    """Its lines, with the quotation marks of its language, and that language."""
    lines = list(saved.read(text))
    if HAS_HAN.search(next((one.text for one in lines if one.role == "statistics"), text)):
        return lines, "zh"
    return [
        n._replace(text=n.text.replace("」 「", "” / “").translate(_CURLY)) for n in lines
    ], "en"


def write(folder: Folder, file: str, text: str, options: Options) -> None:
    """Those that are asked for, and afresh those that are there."""
    stem, present = file.removesuffix(".md"), of(folder, file)
    kinds = {one.rpartition(".")[2] for one in present}
    lines, language = shown(text)
    folder.remove(present)
    if options.html or "html" in kinds:
        from kith.groups.pages import web_page

        folder.write(f"{stem}.html", web_page.of(lines, language))
    if options.png or "png" in kinds:
        from kith.groups.pages import picture

        folder.write(f"{stem}.png", picture.of(lines, options.font))
    if options.part_chars or "txt" in kinds:
        from kith.groups.pages import parts

        for number, part in enumerate(parts.of(lines, options.part_chars or PART_CHARS), 1):
            folder.write(f"{stem}.part{number}.txt", part)
