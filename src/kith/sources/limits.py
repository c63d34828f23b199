"""The limits on input. Each is far above real exports, and stops a hostile file early."""

MESSAGE_CHARS = 2_000_000
LINE_CHARS = 16_000_000
JSON_DEPTH = 200
#: An HTML parser's time grows with the square of it. Browsers flatten what is deeper than 512.
HTML_DEPTH = 5_000
#: For formats that must be parsed in one piece: an HTML page, a single e-mail.
WHOLE_FILE_BYTES = 512 * 2**20

ARCHIVE_DEPTH = 2
ARCHIVE_MEMBERS = 2_000_000
#: Chat text deflates 5 to 50 times; a bomb, about 1,000 times.
EXPANSION_RATIO = 200
#: Small files may be as repetitive as they like.
EXPANSION_FREE_BYTES = 64 * 2**20
