"""A stand-in for an embedding model, behind the loopback endpoint.

A text's vector is the sum of a fixed random vector for each word, and synonyms share theirs.
"""

import json
import re
import zlib

import numpy as np

from tests.models.mock import Reply

DIMENSIONS = 200  # No multiple of 64, so that the signs need padding.
SYNONYMS = [
    "dog puppy hound 狗",
    "doctor physician 医",
    "car vehicle 车",
    "dinner supper 饭",
    "moved relocated 搬",
]
_MEANINGS = {word: words.split()[0] for words in SYNONYMS for word in words.split()}
_IGNORED = {"i", "my", "a", "an", "the", "did", "do", "is", "to", "what", "who", "about", "any"}


def vector(text, seed=0, dimensions=DIMENSIONS):
    total = np.zeros(dimensions)
    for word in set(re.findall(r"[a-z0-9]+|\w", text.lower())) - _IGNORED or {text}:
        meaning = _MEANINGS.get(word)
        chance = np.random.default_rng([seed, zlib.crc32((meaning or word).encode())])
        total += chance.normal(size=dimensions) * (4 if meaning else 1)
    return total


def embeddings(request, **options):
    data = [
        {"index": place, "embedding": vector(text, **options).round(3).tolist()}
        for place, text in enumerate(request["input"])
    ]
    return Reply(body=json.dumps({"data": data[::-1]}).encode())
