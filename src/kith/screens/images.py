"""Opens a screenshot, and finds when it was taken."""

import io
import re
import warnings
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from PIL import ExifTags, Image, ImageOps

from kith.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
#: About 16 phone screens at 300%, scrolled into one image.
MAX_PIXELS = 50_000_000
MAX_SIDE = 65_000
#: A bubble does not fit in less.
MIN_SIDE = 24

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
_DATE_AND_TIME = re.compile(
    r"(?<!\d)(?P<year>20\d\d)(?P<apart>[-_.:年])?(?P<month>(?(apart)\d\d?|\d\d))[-_.:月]?"
    r"(?P<day>(?(apart)\d\d?|\d\d))"
    r"(?:\D{0,7}?(?P<before>[上下]午|晚上|中午|凌晨|午[前後])?\s?"
    r"(?P<hour>\d\d|\d(?=\D))[-_.:时時]?(?P<minute>\d\d)(?:[-_.:分]?(?P<second>\d\d)\d*)?"
    r"(?:\s?(?P<after>[AP]M)\b)?)?(?!\d)",
    re.IGNORECASE,
)
_AFTER_NOON = {"pm", "下午", "晚上", "午後"}
_BEFORE_NOON = {"am", "上午", "凌晨", "午前"}
#: Seconds or milliseconds since 1970, as in mmexport1709620205123.jpg.
_EPOCH = re.compile(r"(?<![^\W_])[A-Za-z]*(1[3-9]\d{8})(?:\d{3}|\d{4})?(?![^\W_])")
_XMP_DATE = re.compile(rb"(?:DateCreated|CreateDate|DateTimeOriginal)(?:>|=\")([^<\"]{10,40})")


@dataclass(frozen=True, slots=True)
class Picture:
    #: RGB, and upright.
    image: Image.Image
    name: str
    #: It has a zone only where the source gives one. Otherwise it is the device's own clock.
    taken: datetime | None


def load(source: str | Path | bytes, name: str = "") -> Picture:
    """`name` is the file name of an image that comes as bytes."""
    if isinstance(source, bytes):
        name = name or "image"
        content = source
    else:
        name = name or Path(source).name
        content = _content(Path(source))
    if not content:
        raise InputError("the file is empty. Take the screenshot again", file=name)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(
            f"the image is over {MAX_FILE_BYTES // 2**20} MB. Take shorter screenshots", file=name
        )
    image, taken = _decoded(content, name)
    return Picture(image, name, taken or taken_from_name(name))


def check_size(image: Image.Image, name: str | None = None) -> None:
    size = f"{image.width}×{image.height}"
    if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
        raise InputError(f"the image is {size}. {_too_large()}", file=name)
    if min(image.size) < MIN_SIDE:
        raise InputError(f"the image is {size}, too small to show a chat", file=name)


def as_rgb(image: Image.Image) -> Image.Image:
    """What is clear, such as the shadow around a window, becomes white."""
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")


def taken_from_name(name: str) -> datetime | None:
    if written := _written_time(name):
        return written
    epoch = _EPOCH.search(name)
    return datetime.fromtimestamp(int(epoch[1]), UTC) if epoch else None


def _too_large() -> str:
    return (
        f"The limit is {MAX_PIXELS // 10**6} million pixels, and {MAX_SIDE:,} on a side. "
        "Take shorter screenshots"
    )


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise InputError("there is no such image file", file=str(path))
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}", file=str(path)) from error


def _decoded(content: bytes, name: str) -> tuple[Image.Image, datetime | None]:
    try:
        # Pillow warns of large images and of odd metadata, both of which are dealt with here.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=_FORMATS) as image,
        ):
            check_size(image, name)
            image.load()
            return as_rgb(ImageOps.exif_transpose(image)), _taken_from_metadata(image)
    except Image.DecompressionBombError as error:
        raise InputError(f"the image is too large. {_too_large()}", file=name) from error
    # Each of Pillow's decoders has its own way to fail. AVIF's is RuntimeError.
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(
            "it is damaged, or not an image that Kith reads. Save it again as PNG or JPEG",
            file=name,
        ) from error


def _taken_from_metadata(image: Image.Image) -> datetime | None:
    # EXIF's plain DateTime is left out, because editors set it to the time of the edit.
    exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
    xmp = image.info.get("xmp", b"")
    in_xmp = _XMP_DATE.search(xmp if isinstance(xmp, bytes) else str(xmp).encode())
    written = (
        exif.get(ExifTags.Base.DateTimeOriginal),
        exif.get(ExifTags.Base.DateTimeDigitized),
        in_xmp and in_xmp[1].decode(errors="replace"),
        image.info.get("Creation Time"),
    )
    return next(filter(None, (_written_time(str(text)) for text in written if text)), None)


def _written_time(text: str) -> datetime | None:
    for found in _DATE_AND_TIME.finditer(text):
        year, month, day = (int(found[part]) for part in ("year", "month", "day"))
        hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
        half = (found["before"] or found["after"] or "").lower()
        if half in _AFTER_NOON or half in _BEFORE_NOON:
            hour = hour % 12 + 12 * (half in _AFTER_NOON)
        try:
            date = datetime(year, month, day)
        except ValueError:
            continue
        if found["hour"] and hour < 24 and minute < 60 and second < 60:
            return date.replace(hour=hour, minute=minute, second=second)
        # With only the day known, every label of that day is in the past.
        return date.replace(hour=23, minute=59, second=59)
    return None
