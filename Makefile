PYTHON ?= python3
LOCAL_UV := .tools/bin/uv
UV := $(or $(shell command -v uv 2>/dev/null),$(LOCAL_UV))
PEER := .tools/personamcp/bin/persona

export UV_COMPILE_BYTECODE := 1

.PHONY: demo test check

demo: $(UV)
	$(UV) run --no-dev kith demo

test: $(UV) $(PEER)
	$(UV) run pytest

check: $(UV)
	$(UV) run ruff check .
	$(UV) run ruff format --check .
	$(UV) run mypy --strict src
	$(UV) run lint-imports

# Some systems ship Python without pip, others without venv; either is enough.
$(LOCAL_UV):
	$(PYTHON) -m pip install --quiet --target .tools uv || \
		($(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet uv)

# The tests compare Kith with the real PersonaMCP, whose dependencies conflict with Kith's.
$(PEER): | $(UV)
	$(UV) venv --quiet --clear .tools/personamcp
	$(UV) pip install --quiet --compile-bytecode --python .tools/personamcp personamcp==0.1.0
