"""Profile.csv and Positions.csv of LinkedIn's data export. Its other files are not opened."""

from collections.abc import Iterator
from pathlib import Path

from kith.errors import InputError
from kith.sources import detect, tables, walk
from kith.sources.files import InputFile

_PROFILE = {"firstname", "lastname", "headline"}
_POSITIONS = {"companyname", "title"}


def read(path: Path) -> dict[str, str | tuple[str, ...]]:
    """From the ZIP, its folder or one of the two files. No birth date or street address."""
    facts: dict[str, str | tuple[str, ...]] = {}
    about = ""
    positions: list[str] = []
    with walk.files_of(path) as files:
        for file in files:
            if len(files) > 1 and file.name.lower() not in ("profile.csv", "positions.csv"):
                continue
            with detect.faults_of(file):
                for row in _rows(file, _PROFILE):
                    facts = {
                        "name": f"{row.code('firstname')} {row.code('lastname')}".strip(),
                        "headline": row.code("headline"),
                        "industry": row.code("industry"),
                        "location": row.code("geolocation"),
                    }
                    about = row.code("summary")
                positions += map(_position, _rows(file, _POSITIONS))
    facts |= {"positions": tuple(positions), "summary": about}
    if not any(facts.values()):
        raise InputError(
            "holds no Profile.csv or Positions.csv of LinkedIn's; ask for them under Settings, "
            "Data privacy, Get a copy of your data",
            file=str(path),
        )
    return {name: value for name, value in facts.items() if value}


def _rows(file: InputFile, needed: set[str]) -> Iterator[tables.Row]:
    for table in tables.find_tables(file, lambda row: needed <= set(map(tables.heading_key, row))):
        yield from table.rows()


def _position(row: tables.Row) -> str:
    job = ", ".join(filter(None, (row.code("title"), row.code("companyname"))))
    started = row.code("startedon")
    return f"{job} ({started} to {row.code('finishedon') or 'now'})" if started else job
