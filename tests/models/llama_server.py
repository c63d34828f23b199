"""A real `llama-server` with a very small model, for opt-in tests.

Set KITH_LLAMA_SERVER to the program. The first run downloads the model and writes it to GGUF,
which needs `gguf`, `huggingface_hub` and `safetensors`. The model gives valid JSON with wrong
values: it tests the client and the gate, and says nothing of how well a model extracts.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from kith.models.endpoint import Endpoint

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GGUF = Path(__file__).parents[2] / ".tools" / "SmolLM2-135M-Instruct.gguf"
SECONDS_TO_START = 120


@pytest.fixture(scope="session")
def llama_server(tmp_path_factory):
    program = os.environ.get("KITH_LLAMA_SERVER")
    if not program:
        pytest.skip("set KITH_LLAMA_SERVER to the llama-server program")
    if not GGUF.exists():
        _write_gguf(_downloaded(), GGUF)
    with serving(program, tmp_path_factory.mktemp("llama") / "server.log") as url:
        yield Endpoint(url=url, model=MODEL, timeout=300, retries=0)


@contextmanager
def serving(program, log):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--model", GGUF, "--alias", MODEL, "--host", "127.0.0.1"]
    command += ["--port", str(port), "--ctx-size", "8192", "--parallel", "1", "--threads", "1"]
    with log.open("wb") as sink, subprocess.Popen(command, stdout=sink, stderr=sink) as server:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not _is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"llama-server did not start:\n{log.read_text(errors='replace')}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_ready(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        connection.request("GET", "/health")
        with connection.getresponse() as response:
            return response.status == 200
    return False


def _downloaded():
    from huggingface_hub import snapshot_download

    files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    return Path(snapshot_download(MODEL, allow_patterns=files))


def _write_gguf(folder, target):
    import gguf

    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    target.parent.mkdir(exist_ok=True)
    unfinished = target.with_suffix(".part")
    with closing(gguf.GGUFWriter(unfinished, "llama")) as writer:
        _add_shape(writer, config)
        _add_vocabulary(writer, tokenizer, config)
        writer.add_chat_template(chat["chat_template"])
        _add_weights(writer, folder / "model.safetensors", config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    unfinished.replace(target)


def _add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(writer, tokenizer, config):
    from gguf import TokenType

    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [TokenType.CONTROL if t in special else TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_weights(writer, file, config):
    import gguf
    import numpy as np
    import safetensors

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    # transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours.
    paired = np.arange(head_size).reshape(2, -1).T.ravel()
    for name, tensor in sorted(safetensors.deserialize(file.read_bytes())):
        assert tensor["dtype"] == "BF16"
        # NumPy has no bfloat16, which is the upper half of a float32.
        bits = np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16
        weights = bits.view(np.float32).reshape(tensor["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            heads = weights.reshape(-1, head_size, weights.shape[1])
            weights = heads[:, paired].reshape(weights.shape)
        if weights.ndim == 2:
            weights = weights.astype(np.float16)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights)
