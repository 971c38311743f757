"""Writes a relocatable folder from which a program without Python loads the compiled plugins."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import discovery
from .errors import OrtxError
from .files import staged
from .host import HOST_PATH, STUB_PATH, bridge
from .manifest import manifest_text
from .resolution import Choice
from .selection import PluginNames, select
from .suggestions import explain_missing_operator

_NATIVE = Path(__file__).parent / "native"


def write_bundle(
    folder: Path, plugins: PluginNames = None, model: Path | None = None
) -> list[Choice]:
    """Returns the bundled plugins; their Python operators are left out.

    With a model and no list of plugins, those are the ones that the model needs.
    """
    choices = select(plugins, "auto")
    if model is not None:
        from . import models

        used = models.custom_operators_used(models.load_graph(model))
        needed = _providers(used, choices)
        choices = needed if plugins is None else choices
    elif plugins is None:
        choices = [choice for choice in choices if choice.compiled or choice.offer.problem]
    for choice in choices:
        if choice.offer.problem:
            raise OrtxError(
                f"Plugin '{choice.offer.name}' can't run compiled: {choice.offer.problem}. "
                "To leave it out, name the others with --plugins."
            )
        if not choice.compiled:
            raise OrtxError(
                f"Plugin '{choice.offer.name}' has only Python operators, which a bundle can't "
                "run; leave it out."
            )
    _write(folder, choices)
    return choices


def _providers(used: Iterable[tuple[str, str]], choices: Sequence[Choice]) -> list[Choice]:
    providers = {op.key: (choice, op) for choice in choices for op in choice.offer.operators}
    needed = {}
    for domain, name in used:
        if (domain, name) not in providers:
            raise OrtxError(
                f"The model needs {name}, which no selected plugin has compiled; a bundle can't "
                f"run @onnx_op operators. {explain_missing_operator(domain, name)}"
            )
        choice, operator = providers[domain, name]
        if not operator.native:
            raise OrtxError(
                f"The model needs {name}, which plugin '{choice.offer.name}' has only in Python. "
                "Give it a kernel, or run the model from Python."
            )
        needed[choice.offer.name] = choice
    return [needed[name] for name in sorted(needed)]


def _write(folder: Path, choices: Sequence[Choice]) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OrtxError(f"{folder} is a file, or is not empty; remove it, or name a new folder.")
    with staged(folder.resolve()) as bundle:
        bundle.mkdir()
        for source in (STUB_PATH, HOST_PATH, _NATIVE / "bundle" / "ortx.h"):
            shutil.copy(source, bundle)
        shutil.copytree(_NATIVE / "sdk" / "include" / "ortx", bundle / "ortx")
        entries = []
        for offer in (choice.offer for choice in choices):
            assert offer.library
            library = shutil.copy(offer.library, bundle)
            entries.append(("plugin", offer.fingerprint, os.path.basename(library)))
            _copy_licences(offer.name, bundle / "licenses" / offer.name)
        (bundle / bridge.MANIFEST_NAME).write_text(manifest_text(entries), "utf-8")


def _copy_licences(plugin: str, destination: Path) -> None:
    """Whoever ships a bundle ships the libraries that are linked into its plugins."""
    if plugin not in discovery.installed_names():
        return
    distribution = discovery.load(plugin).entry_points[0].dist
    for file in (distribution.files if distribution else None) or ():
        if "licenses" in file.parts[:-1]:
            target = destination.joinpath(*file.parts[file.parts.index("licenses") + 1 :])
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.read_binary())
