"""Finding a tokenizer, and the files beside it, from whatever a user names it by."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ortx_core import OrtxError

# In order of preference.
FILE_NAMES = (
    "tokenizer.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "spm.model",
)
OBJECT_SETTINGS = (
    *("pad_token", "eos_token", "padding_side", "truncation_side"),
    *("split_special_tokens", "model_max_length"),
)

Finder = Callable[[str], Path | None]


class Source(NamedTuple):
    content: bytes
    format: str
    """The Tokenizer operator's: "tokenizer.json" or "sentencepiece"."""
    settings: dict[str, Any]
    """From special_tokens_map.json and tokenizer_config.json, or an object of transformers."""
    beside: Finder
    """The file of a given name in the same folder or repository, if there is one."""


def resolve_source(source: Any) -> Source:
    """Take a file, a folder, a hub name, or a tokenizers, transformers or sentencepiece object."""
    if isinstance(source, Source):
        return source
    if isinstance(source, str | os.PathLike):
        return _from_name(source)
    if isinstance(source, bytes):
        return Source(source, _format_of(source), {}, _nothing_beside)
    if hasattr(source, "serialized_model_proto"):
        return Source(source.serialized_model_proto(), "sentencepiece", {}, _nothing_beside)
    backend = getattr(source, "backend_tokenizer", source)
    if not hasattr(backend, "to_str"):
        raise TypeError(
            f"can't get a tokenizer from a {type(source).__name__}; pass a tokenizer.json, a "
            "SentencePiece model, a folder, a hub name, or a tokenizer that tokenizers backs"
        )
    settings = {"split_special_tokens": getattr(backend, "encode_special_tokens", False)}
    settings |= {name: getattr(source, name) for name in OBJECT_SETTINGS if hasattr(source, name)}
    return Source(backend.to_str().encode(), "tokenizer.json", settings, _nothing_beside)


def read_json(path: Path | None) -> dict[str, Any]:
    """The object in a settings file; empty if there is no file."""
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (ValueError, TypeError) as error:
        raise OrtxError(f"{path} does not hold a JSON object: {error}") from None


def _from_name(name: "str | os.PathLike[str]") -> Source:
    path = Path(name).expanduser()
    found: Path | None
    if os.path.isfile(path):
        found, beside = path, _in_folder(path.parent)
    else:
        beside = _in_folder(path) if os.path.isdir(path) else _on_hub(name)
        found = next(filter(None, map(beside, FILE_NAMES)), None)
    if not found:
        raise OrtxError(
            f"{name} has no tokenizer.json or SentencePiece model. Load it with transformers' "
            "AutoTokenizer and pass that object, or its save_pretrained() folder."
        )
    content = found.read_bytes()
    settings = read_json(beside("special_tokens_map.json"))
    configured = read_json(beside("tokenizer_config.json"))
    settings |= {key: value for key, value in configured.items() if value is not None}
    return Source(content, _format_of(content), settings, beside)


def _format_of(content: bytes) -> str:
    if content.startswith(b"version https://git-lfs"):
        raise OrtxError("The tokenizer's file is a Git LFS pointer. Run `git lfs pull` first.")
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', content):
        if re.search(rb'"model"\s*:\s*\{', content):
            return "tokenizer.json"
    elif content.startswith(b"\n"):  # The tag of a model's first piece.
        return "sentencepiece"
    raise OrtxError(
        "The file is not a tokenizer.json (it is not JSON in UTF-8 that has a model), nor a "
        "SentencePiece model. For a vocab.txt or vocab.json, load its folder with transformers' "
        "AutoTokenizer and pass that object."
    )


def _nothing_beside(_: str) -> None:
    return None


def _in_folder(folder: Path) -> Finder:
    return lambda name: folder / name if (folder / name).is_file() else None


def _on_hub(repository: "str | os.PathLike[str]") -> Finder:
    is_name = isinstance(repository, str) and re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", repository)
    if not is_name or str(repository).endswith((".json", ".model", ".txt")):
        raise FileNotFoundError(f"There is no file or folder {repository}.")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    is_reachable = False

    def find(name: str) -> Path | None:
        nonlocal is_reachable
        try:
            path = Path(hf_hub_download(str(repository), name))
        except Exception as error:
            # Offline, a file that is not in the cache may just not exist.
            is_offline = isinstance(error, LocalEntryNotFoundError)
            if isinstance(error, EntryNotFoundError) and (is_reachable or not is_offline):
                return None
            raise OrtxError(
                f"{repository} is no file or folder here, and the Hugging Face hub did not give "
                f"its {name}: {' '.join(str(error).split())}"
            ) from error
        is_reachable = True
        return path

    return find
