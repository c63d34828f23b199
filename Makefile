PYTHON ?= python3
LOCAL_UV := .tools/bin/uv
UV := $(or $(shell command -v uv),$(LOCAL_UV))

.PHONY: demo test check

demo: $(UV)
	$(UV) run --no-dev kith demo

test: $(UV)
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
