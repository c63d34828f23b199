"""WhatsApp's "Export chat": a text file from Android or iOS, in any locale, alone or in a ZIP."""

from kith.sources.formats.whatsapp.attachments import is_attachment
from kith.sources.formats.whatsapp.reader import read, recognises
from kith.sources.source import Source

SOURCES = [
    Source(
        name="whatsapp",
        description="WhatsApp 'Export chat' from Android or iOS, TXT or ZIP, in any language",
        recognises=recognises,
        read=read,
        is_attachment=is_attachment,
    )
]
