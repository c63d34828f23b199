"""Turns Slack's markup for mentions and links back into what a reader saw."""

import re

from kith.sources.formats.slack.workspace import Workspace

_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_MARKUP = re.compile(
    r"<(?P<target>(?:[@#!]|[A-Za-z][A-Za-z+.\-]{0,20}:)[^<>|]++)(?:\|(?P<label>[^<>]*+))?>"
    rf"|{_ESCAPE.pattern}"
)
_MENTION = re.compile(r"<@(\w{1,40})[|>]")


def plain(text: str, workspace: Workspace) -> str:
    """In one pass, so that a typed "<@U1>" or "&lt;" is never taken for markup."""
    return _MARKUP.sub(lambda match: _shown(match, workspace), text)


def mentions(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_MENTION.findall(text)))


def _shown(match: re.Match[str], workspace: Workspace) -> str:
    if match["target"] is None:
        return _ESCAPES[match[0]]
    target, label = _unescaped(match["target"]), _unescaped(match["label"] or "")
    sigil, name = target[0], target[1:]
    if sigil == "@":
        return f"@{workspace.name_of(name) or label or name}"
    if sigil == "#":
        return f"#{label or workspace.channel_name(name) or name}"
    if sigil == "!":  # @here and the like, a user group, or a date with its fallback text.
        return label if label and "^" in name else f"@{name}"
    return target.removeprefix("mailto:").removeprefix("tel:")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text)
