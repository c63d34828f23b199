"""Reads WeChat on the user's own Android phone, over adb. It only looks and scrolls."""

from kith.screens.android.chat_list import ChatList, Listed, read_chat_list
from kith.screens.android.open_chat import read_chat
from kith.screens.android.phone import Phone

__all__ = ["ChatList", "Listed", "Phone", "read_chat", "read_chat_list"]
