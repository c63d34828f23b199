"""The headings of summaries, prompts and packs, in the language of the chat."""

from kith.text import wordlists


def in_language(in_chinese: bool) -> dict[str, str]:
    return {key: both[in_chinese] for key, both in wordlists.beside(__file__).items()}
