"""Lists what programs may rely on, a fact a line. To record it: python -m tests.surface"""

import asyncio
import inspect
import json
import re
import tempfile
import typing
from functools import cached_property
from pathlib import Path

import typer
from fastapi.routing import iter_route_contexts

import kith
from kith import config, errors, sources, types
from kith.cli.app import app as command_line
from kith.mcp import server
from kith.web import app as web
from kith.web.programs import rpc

RECORD = Path(__file__).with_suffix(".txt")
#: The pages that may be linked to. The others, and all forms, are private.
PAGES = ("/", "/brain", "/sign-in", "/search", "/messages/{message}", "/people/{person}")
_PROSE = ("description", "title", "summary", "examples", "operationId")


def facts():
    with tempfile.TemporaryDirectory() as home, kith.Kith(home) as one, kith.Team(home) as team:
        found = [
            *_members("Kith", one),
            *_members("Team", team),
            *_definitions(),
            *_commands("kith", typer.main.get_command(command_line)),
            *_routes(web.create(Path(home))),
            *_tools("mcp", server.build(one, sets=config.TOOL_SETS)),
            *_tools("mcp", server.build(one)),
            *_tools("personamcp", server.build_as_personamcp(one)),
        ]
    return sorted(set(found))


def _members(name, instance):
    yield from _parameters(name, type(instance)) if "." not in name else ()
    for member in (one for one in dir(instance) if not one.startswith("_")):
        declared = inspect.getattr_static(instance, member)
        if inspect.isfunction(declared) and not isinstance(declared, cached_property):
            yield from _parameters(f"{name}.{member}", getattr(instance, member))
        elif type(value := getattr(instance, member)).__module__.startswith("kith.api"):
            yield from _members(f"{name}.{member}", value)
        else:
            yield f"python {name}.{member}"


def _parameters(name, function):
    signature = inspect.signature(function)
    yield f"python {name}()"
    for place, one in enumerate(signature.parameters.values()):
        if one.kind is one.VAR_KEYWORD and typing.get_args(one.annotation):
            options = typing.get_args(one.annotation)[0]
            yield from (f"python {name}({key}=)" for key in options.__annotations__)
            continue
        position = "" if one.kind is one.KEYWORD_ONLY else f"{place}: "
        default = "=" + repr(one.default) if not callable(one.default) else "="
        yield f"python {name}({position}{one.name}{'' if one.default is one.empty else default})"


def _definitions():
    public = [(types, types.__all__), (sources, sources.__all__), (config, ["Settings"])]
    public.append((errors, [name for name in dir(errors) if name.endswith("Error")]))
    for module, names in public:
        for name in names:
            value, prefix = getattr(module, name), f"python {module.__name__}.{name}"
            yield prefix
            if not inspect.isclass(value):
                yield from (f"{prefix} may be {one!r}" for one in typing.get_args(value))
                continue
            for base in value.__mro__:
                if base.__module__.startswith("kith") or base is Exception:
                    yield from [f"{prefix} is a {base.__name__}"] * (base is not value)
            for field, kind in inspect.get_annotations(value).items():
                yield f"{prefix}.{field}: {_type_name(kind)}"


def _type_name(kind):
    """Alike in every Python, and wherever the type is defined."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is None:
        return getattr(kind, "__name__", repr(kind))
    if origin is typing.Annotated:
        return _type_name(parts[0])
    name = re.sub("UnionType|Optional", "Union", origin.__name__)
    return f"{name}[{', '.join(map(_type_name, parts))}]"


def _commands(name, command):
    yield f"command {name}"
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for one in command.params:
        flags = [f"#{arguments.index(one)}"] if one in arguments else one.opts + one.secondary_opts
        kind = "flag" if getattr(one, "is_flag", False) else "required" if one.required else "value"
        many = "…" * (one.multiple or one.nargs < 0)
        default = f"={one.default}" if one.default not in (None, False) else ""
        yield from (f"command {name} {flag} {kind}{many}{default}" for flag in flags)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _routes(app):
    for route in iter_route_contexts(app.routes):
        if route.path in (*PAGES, "/mcp", "/rpc"):
            yield from (f"route {method} {route.path}" for method in route.methods or ())
    for method, (parameters, _) in rpc.METHODS.items():
        yield f"rpc {rpc.PREFIX}{method}({', '.join(parameters.__struct_encode_fields__)})"
    document = app.openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            name = f"route {method.upper()} {path}"
            yield f"{name} gives {_brief(operation['responses']['200'])}"
            yield from (f"{name} takes {_brief(one)}" for one in operation.get("parameters", ()))
            if "requestBody" in operation:
                yield f"{name} takes {_brief(operation['requestBody'])}"
    for name, schema in document["components"]["schemas"].items():
        # The others are listed as Python types.
        yield from _properties(f"route schema {name}", schema) if name not in types.__all__ else ()


def _tools(name, mcp_server):
    for tool in asyncio.run(mcp_server.list_tools()):
        access = "reads" if tool.annotations and tool.annotations.read_only_hint else "writes"
        yield f"{name} {tool.name} {access}"
        yield from _properties(f"{name} {tool.name} takes", tool.input_schema)
        results = (tool.output_schema or {}).get("properties", ())
        yield from (f"{name} {tool.name} gives {key}" for key in results)
    for resource in asyncio.run(mcp_server.list_resources()):
        yield f"{name} resource {resource.uri}"


def _properties(prefix, schema):
    for name, one in schema.get("properties", {}).items():
        yield f"{prefix} {name}{'' if name in schema.get('required', ()) else '?'} {_brief(one)}"


def _brief(schema):
    """A schema without its prose, which may be reworded."""

    def bare(value):
        if isinstance(value, dict):
            return {key: bare(one) for key, one in value.items() if key not in _PROSE}
        return list(map(bare, value)) if isinstance(value, list) else value

    return json.dumps(bare(schema), ensure_ascii=False, sort_keys=True)


if __name__ == "__main__":
    RECORD.write_text("\n".join(facts()) + "\n", encoding="utf-8", newline="\n")
