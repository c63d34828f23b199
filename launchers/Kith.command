#!/bin/sh
# Double-click to start Kith on macOS. The first start installs uv, Python and Kith's libraries.
cd "$(dirname "$0")/.." || exit 1
PATH="$PATH:$HOME/.local/bin"
command -v uv >/dev/null || curl -LsSf https://astral.sh/uv/install.sh | sh
exec uv run --no-dev --extra web --extra screens kith web --open
