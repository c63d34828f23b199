"""Files that exports carry beside the chats, and that are passed over unopened."""

import posixpath

_SUFFIXES = frozenset(
    """.jpg .jpeg .png .gif .webp .heic .bmp .svg .ico .tgs .mp4 .mov .webm .3gp .mkv .avi
    .opus .ogg .mp3 .m4a .aac .wav .amr .silk .pdf .vcf .css .js .woff .woff2 .ttf .apk""".split()  # noqa: SIM905
)


def by_name(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in _SUFFIXES
