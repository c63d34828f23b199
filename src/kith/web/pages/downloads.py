"""Files for the browser to save."""

from starlette.responses import Response


def download(
    content: bytes | str, name: str, media_type: str = "application/octet-stream"
) -> Response:
    """`name` is Kith's own, and never a user's text."""
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=disposition, media_type=media_type)
