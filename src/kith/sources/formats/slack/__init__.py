"""A Slack workspace export: a folder for each conversation, with a JSON file for each day."""

from kith.sources.formats.slack.reader import read, recognises
from kith.sources.source import Source

SOURCES = [
    Source(
        name="slack",
        description="Slack workspace export, ZIP or folder",
        recognises=recognises,
        read=read,
    )
]
