"""The JSON Schema of a model's answer."""

from typing import Any


def strict(**properties: dict[str, Any]) -> dict[str, Any]:
    """An object as OpenAI's strict mode wants it: every key required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
