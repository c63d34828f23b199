"""Damages a seed: its bytes, its words and numbers, its lines, or its structure."""

import io
import json
import re
import zipfile
import zlib
from contextlib import suppress
from random import Random

DEEP = 3000
NUMBERS = (
    *("0", "-1", "00", "13", "24", "60", "99", "0000", "0001", "1899", "1969", "9999", "10000"),
    *("2147483648", "253402300799", "253402300800000", "-62135596800", str(2**63), str(-(2**64))),
    *("9" * 400, "9" * 5000, "1e308", "1e999", "1e999999999", "1e-999999999", "0.5"),
    *("²", "①", "٣", "３", "〇", "万", "NaN", "Infinity"),
)
TIMES = (
    *("0000-01-01T00:00:00", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    *("0001-01-01", "9999-12-31", "2025-02-30 25:61", "1970-01-01T00:00:00Z", "12/31/9999"),
)
WORDS = (
    *("", " ", "\0", "a\0b", "\n", "\r", "\u2028", "\x85", "\u200e", "\ufeff", "\u0301", "İß", "ﷺ"),
    *("\ud83d", "\udcff", "\\ud83d", "\\u0000", "&#0;", "&#xD800;", "&#99999999999;", "%00", "%"),
    *("{", "{0}", "{a.b}", "[", "(", ")", "*", "\\", '"', "'", "<", ":", ",", ";", "@", "#", "---"),
    *(
        "..",
        "/",
        "~no-such-user",
        "http://[",
        "=?utf-7?q?+2D0-?=",
        "=?hex?b?//?=",
        "!!set",
        "&a [*a]",
    ),
    *("x" * 300, "好" * 300, "[" * DEEP, "(" * DEEP, "<div>" * DEEP, "> " * DEEP),
)
_VALUES = (
    *("null", "true", "false", "[]", "{}", "[[]]", "[null]", "[{}]", '[""]', '{"": null}'),
    *("[" * DEEP + "]" * DEEP, '{"a":' * DEEP + "1" + "}" * DEEP, "[" * 190 + "]" * 190),
)
_JSON_NUMBERS = [one for one in NUMBERS if re.fullmatch(r"-?([1-9][0-9e.-]*|0|0\.5)|NaN", one)]
_HOLE = "\ue000hole"
_TOKEN = re.compile(r"[A-Za-z_]+|\S")
_DIGITS = re.compile(r"\d+")
_ASSIGNED = re.compile(r'(?<=[=:] )[^\n]+|(?<==")[^"\n]*|(?<=>)[^<\n]+')


def mutated(content, random):
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        content = _once(content, random)
    return content


def stretched(content, length, places=60):
    """Copies in which one word each has become very long."""
    if content.startswith(b"PK"):
        random = Random(0)

        def longer(inner):
            return random.choice([inner, *stretched(inner, length)])

        yield from (_in_a_member(content, longer, random) for _ in range(places))
        return
    ends = [word.end() for word in re.finditer(rb"[A-Za-z\x80-\xff]+|\d+", content)]
    for end in ends[:: len(ends) // places + 1]:
        filling = b"1" if content[end - 1 : end].isdigit() else b"a"
        yield content[:end] + filling * length + content[end:]


def _in_a_member(archive, change, random):
    """The ZIP with one of its files changed, since a change to its own bytes fails a checksum."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(packed, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        chosen = random.choices(list(members), [len(one) + 1 for one in members.values()])[0]
        for name, content in members.items():
            new.writestr(zipfile.ZipInfo(name), change(content) if name == chosen else content)
    return packed.getvalue()


def _once(content, random):
    if content.startswith(b"PK") and random.random() < 0.7:
        with suppress(zipfile.BadZipFile, zlib.error, OSError, ValueError, RuntimeError, EOFError):
            return _in_a_member(content, lambda inner: _once(inner, random), random)
    try:
        text = content.decode()
    except UnicodeError:
        return _in_bytes(content, random)
    if random.random() < 0.1:
        return _in_bytes(content, random)
    changed = _in_json(text, random) if random.random() < 0.8 else None
    return (changed or _in_text(text, random)).encode(errors="surrogatepass")


def _in_bytes(content, random):
    at = random.randint(0, len(content))
    if random.random() < 0.15:
        return content[:at]
    new = random.choice((b"\0", b"\xff", b"\xff" * 4, b"\0" * 4, b"\x0e", random.randbytes(1)))
    return content[:at] + new + content[at + len(new) :]


def _in_text(text, random):
    if random.random() < 0.2:
        lines = text.split("\n")
        at = random.randrange(len(lines))
        lines[at : at + 1] = random.choice(([], [lines[at]] * 2, [random.choice(lines)]))
        return "\n".join(lines)
    pattern, choices = random.choice(
        (
            (_DIGITS, NUMBERS),
            (_TOKEN, WORDS),
            (_TOKEN, _TOKEN.findall(text) or WORDS),
            (_ASSIGNED, random.choice((NUMBERS, TIMES, WORDS, _VALUES))),
        )
    )
    start, end = random.choice([one.span() for one in pattern.finditer(text)] or [(0, 0)])
    return text[:start] + random.choice(choices) + text[random.choice((start, end, end)) :]


def _in_json(text, random):
    """Replaces or drops one value of a document, or of one of its lines. None if it is no JSON."""
    line = random.choice(text.strip().split("\n"))
    for part in (text, line):
        with suppress(ValueError, RecursionError):
            root = [json.loads(part)]
            if isinstance(root[0], dict | list):
                return text.replace(part, _with_another_value(root, random), 1)
    return None


def _with_another_value(root, random):
    places = list(_places(root))
    holder, key = random.choice(places)
    old, (other, other_key) = holder[key], random.choice(places)
    if holder is not root and random.random() < 0.1:
        del holder[key]
        return json.dumps(root[0], ensure_ascii=False)
    choices = [random.choice(_VALUES), random.choice(_JSON_NUMBERS), json.dumps(other[other_key])]
    choices.append(json.dumps(random.choice(random.choice((WORDS, TIMES, NUMBERS)))))
    if isinstance(old, str):
        choices += [json.dumps(_in_text(old, random)), json.dumps(random.choice(WORDS))]
    elif isinstance(old, int | float):
        choices += random.choices(_JSON_NUMBERS, k=2)
    holder[key] = _HOLE
    return json.dumps(root[0], ensure_ascii=False).replace(f'"{_HOLE}"', random.choice(choices))


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)
