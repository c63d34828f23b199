import io
from datetime import UTC, datetime

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from kith.errors import InputError
from kith.screens import images

AFTERNOON = datetime(2024, 3, 5, 14, 30, 5)


def encoded(image=None, kind="PNG", **options):
    buffer = io.BytesIO()
    (image or Image.new("RGB", (60, 40), "red")).save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "Screenshot_20240305-143005.png",
        "Screenshot_20240305_143005_com.tencent.mm.jpg",
        "Screenshot_2024-03-05-14-30-05-123_com.tencent.mm.jpg",
        "Screenshot 2024-03-05 at 14.30.05.png",
        "Screenshot 2024-03-05 at 2.30.05\u202fPM.png",
        "Screenshot from 2024-03-05 14-30-05.png",
        "截屏2024-03-05 下午2.30.05.png",
        "屏幕截图 2024-03-05 143005.png",
        "微信图片_20240305143005.jpg",
        "微信图片_20240305143005_12_34.png",
        "Snipaste_2024-03-05_14-30-05.jpg",
        "2024年3月5日 14时30分05秒.png",
    ],
)
def test_the_time_is_read_from_the_name(name):
    assert images.load(encoded(), name).taken == AFTERNOON


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("mmexport1709620205123.jpg", datetime(2024, 3, 5, 6, 30, 5, tzinfo=UTC)),
        ("Screenshot 2024-03-05 at 12.10.00 AM.png", datetime(2024, 3, 5, 0, 10)),
        ("chat 2024-03-05.png", datetime(2024, 3, 5, 23, 59, 59)),
        ("chat 2024-03-05 (12).png", datetime(2024, 3, 5, 23, 59, 59)),
        ("IMG_2024.PNG", None),
        ("20241399.png", None),
        ("13800138000.png", None),
        ("a3f1709620205bc9.png", None),
    ],
)
def test_a_name_gives_only_what_it_holds(name, taken):
    assert images.taken_from_name(name) == taken


def test_the_file_s_own_times_are_not_used(tmp_path):
    (tmp_path / "chat.png").write_bytes(encoded())
    picture = images.load(tmp_path / "chat.png")
    assert (picture.name, picture.taken) == ("chat.png", None)


def test_exif_turns_the_image_and_outranks_the_name():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2024:03:05 14:30:05"
    picture = images.load(encoded(kind="JPEG", exif=exif), "微信图片_20250101080000.jpg")
    assert (picture.image.size, picture.taken) == ((40, 60), AFTERNOON)


def test_the_time_is_read_from_xmp():
    info = PngImagePlugin.PngInfo()
    created = "<photoshop:DateCreated>2024-03-05T14:30:05</photoshop:DateCreated>"
    info.add_itxt("XML:com.adobe.xmp", created)
    assert images.load(encoded(pnginfo=info)).taken == AFTERNOON


@pytest.mark.parametrize(
    ("mode", "colour", "seen"), [("RGBA", (0, 0, 0, 0), 255), ("L", 90, 90), ("I;16", 0x8000, 128)]
)
def test_every_mode_becomes_rgb(mode, colour, seen):
    image = images.load(encoded(Image.new(mode, (40, 40), colour))).image
    assert image.getpixel((0, 0)) == (seen,) * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"not an image", "damaged"),
        (lambda: encoded(Image.effect_noise((200, 200), 50))[:5000], "damaged"),
        (lambda: encoded(Image.new("1", (8000, 8000))), "8000×8000"),
        (lambda: encoded(Image.new("1", (14000, 14000))), "too large"),
        (lambda: encoded(Image.new("1", (30, 70000))), "on a side"),
        (lambda: encoded(Image.new("RGB", (1, 1))), "too small"),
        (lambda: bytes(images.MAX_FILE_BYTES + 1), "over 64 MB"),
    ],
)
def test_a_bad_image_is_refused_by_name(content, cause):
    with pytest.raises(InputError, match=f"^bad.png: .*{cause}"):
        images.load(content(), "bad.png")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such image"):
        images.load(tmp_path / "gone.png")
