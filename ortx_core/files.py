"""Writes files and folders whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """A path to create a file or folder at. If the block succeeds, it becomes `destination`."""
    try:
        if not destination.parent.exists():
            destination.parent.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=".ortx-", dir=destination.parent))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(destination)) from None
    try:
        yield stage / destination.name
        (stage / destination.name).replace(destination)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
