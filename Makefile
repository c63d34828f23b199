PYTHON ?= python3
LOCAL_UV := .tools/bin/uv
UV := $(or $(shell command -v uv 2>/dev/null),$(LOCAL_UV))
PEER := .tools/personamcp/bin/persona
SEMANTIC := .tools/semantic

export UV_COMPILE_BYTECODE := 1

.PHONY: demo test test-model test-semantic test-shipping check

demo: $(UV)
	$(UV) run --no-dev kith demo

# The tests start hundreds of processes, and each would else compile the source where it may not cache.
test: $(UV) $(PEER)
	$(UV) run python -m compileall -q src
	$(UV) run pytest --numprocesses auto --dist loadfile

# Needs llama.cpp's llama-server on the PATH, and downloads a model of 270 MB.
test-model: $(UV)
	KITH_LLAMA_SERVER=llama-server $(UV) run --with gguf --with huggingface_hub --with safetensors \
		python -m pytest tests/models/test_llama_server.py tests/contacts/test_jobs.py -k "llama or real_model"

# Installs PyTorch apart from .venv, and downloads two models of 580 MB.
test-semantic: $(SEMANTIC)/installed
	KITH_REAL_MODELS=1 $(SEMANTIC)/bin/python -m pytest tests/semantic/test_real_models.py

# Builds the wheel, and installs it and a git URL outside the checkout.
test-shipping: $(UV)
	KITH_UV=$(abspath $(UV)) $(UV) run pytest tests/whole/test_shipping.py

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

# With pip, and PyTorch first and alone, so that its configuration can choose the build for CPUs.
$(SEMANTIC)/installed: pyproject.toml | $(UV)
	test -x $(SEMANTIC)/bin/pip || $(UV) venv --quiet --clear --seed --python $(PYTHON) $(SEMANTIC)
	$(SEMANTIC)/bin/pip install --quiet torch==2.13.0
	$(SEMANTIC)/bin/pip install --quiet --editable '.[semantic]' pytest hypothesis
	touch $@
