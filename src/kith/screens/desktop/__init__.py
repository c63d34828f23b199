"""Watches a chat on the user's own desktop while they scroll. It never clicks or types."""

from kith.screens.desktop.areas import Area, Monitor, Region, Window
from kith.screens.desktop.watching import follow, watch

__all__ = ["Area", "Monitor", "Region", "Window", "follow", "watch"]
