"""`web`: the workbench, and the server for a team and its programs."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from kith.cli import output
from kith.cli.options import Json, open_kith
from kith.errors import KithError

commands = typer.Typer()


@commands.command()
def web(
    context: typer.Context,
    port: Annotated[
        int, typer.Option(min=0, max=65_535, metavar="N", help="0 picks a free one.")
    ] = 5484,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which others reach it, such as a proxy's."),
    ] = None,
    open_browser: Annotated[
        bool, typer.Option("--open", help="Open the signed-in page in the browser.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Serve the workbench to a browser, and the API, MCP and JSON-RPC to programs."""
    import threading
    import webbrowser
    from importlib.util import find_spec

    if not all(map(find_spec, ("fastapi", "jinja2", "python_multipart", "uvicorn"))):
        raise KithError(
            'the workbench needs the `web` extra. In Kith\'s folder, run: pip install ".[web]"'
        )
    from kith.web import logs, serving

    logs.keep_discreet()
    kith = open_kith(context, may_be_new=True)
    kith.config.get()  # Damaged settings are reported here, and not on every page.
    kith.semantic.load_libraries()
    server = serving.Server(kith.home, host=host, port=port, names=allow_host or ())
    if not server.is_loopback:
        advice = "" if allow_host else ", and name it with --allow-host"
        output.warn(
            [
                f"other computers can reach {host}, and tokens and chats travel unencrypted; "
                f"put a proxy with TLS in front{advice}"
            ]
        )

    def announce() -> None:
        if as_json:
            facts = {"url": server.url, "port": server.port, "token": server.token}
            output.json_value({"sign_in_url": server.sign_in_url, **facts})
        else:
            output.line(server.sign_in_url)
            print("Open that link to sign in. Kith runs until you press Ctrl+C.", file=sys.stderr)
        sys.stdout.flush()
        if open_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[server.sign_in_url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        server.serve_until_stopped(announce)
