"""What a model or an agent is told about the fields, and the JSON that it must answer in."""

from typing import Any

from kith.contacts.schema import Field, Schema
from kith.models.answer_schema import strict
from kith.text import wordlists

_MOST_FACTS = 8
_NUMBER_OR_NULL = {"type": ["number", "null"]}
_FORMS = {
    "place": "a name",
    "quantity": "a number",
    "money": '{"min": number or null, "max": number or null}; the same twice for one figure',
    "layout": '{"rooms": number, "halls": number or null}',
    "text": "a few of their own words",
}


def prompt(name: str) -> str:
    return wordlists.beside(__file__)[name][0]


def instructions(schema: Schema) -> str:
    return prompt("facts").format(fields="\n".join(map(_described, schema.fields.values())))


def _described(field: Field) -> str:
    form = _FORMS.get(field.type) or f"one of {', '.join(field.options)}"
    form = f"a list, each {form}" if field.is_list else form
    return f"- {field.name}: {field.description or field.label} Value: {form}."


def of_facts(schema: Schema) -> dict[str, Any]:
    kinds = [
        strict(
            message={"type": "integer"},
            field={"type": "string", "enum": [field.name]},
            value={"anyOf": [_of_value(field), {"type": "null"}]},
        )
        for field in schema.fields.values()
    ]
    return strict(facts={"type": "array", "items": {"anyOf": kinds}, "maxItems": _MOST_FACTS})


def _of_value(field: Field) -> dict[str, Any]:
    if field.type == "money":
        return strict(min=_NUMBER_OR_NULL, max=_NUMBER_OR_NULL)
    if field.type == "layout":
        return strict(rooms={"type": "integer"}, halls={"type": ["integer", "null"]})
    one: dict[str, Any] = {"type": "number" if field.type == "quantity" else "string"}
    one |= {"enum": list(field.options)} if field.options else {}
    return {"type": "array", "items": one} if field.is_list else one
