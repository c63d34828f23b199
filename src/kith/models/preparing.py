"""Fetches a model's files. Nothing else in Kith downloads anything."""

import hashlib
import shutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from kith.errors import ModelError
from kith.models import local

# No code, and no pickled weights, which can hold code.
_WANTED = ("*.json", "*.txt", "*.model", "*.safetensors")
_UNWANTED = ("onnx/*", "openvino/*")

Trial = Callable[[Path, str], object]


def download(name: str, revision: str | None, folder: Path, try_out: Trial) -> str:
    """Returns the commit that `revision`, or else the latest, stands for.

    What `folder` holds is replaced only once the new model has passed its trial.
    """
    local.library()
    hub = import_module("huggingface_hub")
    arriving = folder.with_name(f"{folder.name}.partial")
    try:
        shutil.rmtree(arriving, ignore_errors=True)
        commit: str = hub.HfApi().model_info(name, revision=revision).sha
        hub.snapshot_download(
            name,
            revision=commit,
            local_dir=arriving,
            allow_patterns=list(_WANTED),
            ignore_patterns=list(_UNWANTED),
        )
        try_out(arriving, commit)
        # Windows cannot move weights that are mapped into memory.
        local.unload()
        shutil.rmtree(folder, ignore_errors=True)
        arriving.rename(folder)
    except ModelError:
        raise
    except Exception as error:  # The hub's own errors, its HTTP library's, and the disk's.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"cannot fetch '{name}' from Hugging Face ({cause}). Check the name, the revision and "
            "the network, set HF_ENDPOINT to a mirror, or give a folder that holds the model"
        ) from None
    finally:
        shutil.rmtree(arriving, ignore_errors=True)
    return commit


def adopt(folder: Path, try_out: Trial) -> str:
    """For a model that is used where it lies. Returns a digest of its files, as its revision."""
    local.library()
    files = sorted(file for pattern in _WANTED for file in folder.rglob(pattern))
    if not any(file.suffix == ".safetensors" for file in files):
        raise ModelError(f"{folder} holds no safetensors weights; give the folder of a model")
    whole = hashlib.sha256()
    try:
        for file in files:
            with file.open("rb") as content:
                whole.update(hashlib.file_digest(content, "sha256").digest())
    except OSError as error:
        raise ModelError(f"cannot read {error.filename}: {error.strerror}") from None
    revision = f"local-{whole.hexdigest()[:16]}"
    try_out(folder, revision)
    return revision
