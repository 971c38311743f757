"""Real text for tests and benchmarks, from Debian's manuals, message catalogues and sources.

    from corpus import lines
    lines("multilingual", 20_000)

Each set is made once with `apt-get download` and kept under build/corpus. Its lines are distinct
and shuffled, so any slice is a fair sample. Run this file to make all the sets and see their sizes.
"""

import fnmatch
import gettext
import html
import io
import itertools
import random
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

CACHE = Path(__file__).parent.parent / "build" / "corpus"

CATALOGUE_LANGUAGES = (
    *("am", "ar", "be", "bg", "bn", "cs", "de", "dz", "el", "es", "fa", "fi", "fr", "gu", "he"),
    *("hi", "hu", "ja", "ka", "kk", "km", "kn", "ko", "ml", "mr", "ne", "or", "pa-in", "pl", "ru"),
    *("si", "ta", "te", "th", "tr", "ug", "uk", "vi", "zh-cn", "zh-tw"),
)
# For each set, the packages and the files to read in them.
SOURCES = {
    "english": {
        "debian-handbook": "*/en-US/*.html",
        "python3*-doc": "*/html/*.html",
        "linux-doc-*": "*/_sources/*.rst.txt",
    },
    "multilingual": {
        "debian-handbook": "*.html",
        "installation-guide-amd64": "*.html",
        **{f"libreoffice-l10n-{language}": "*.mo" for language in CATALOGUE_LANGUAGES},
    },
    "code": {"libpython3*-stdlib": "*.py", "libeigen3-dev": "*.h", "linux-libc-dev": "*.h"},
}
# Versioned packages are found through the unversioned one that depends on them.
PARENTS = {
    "python3*-doc": "python3-doc",
    "linux-doc-*": "linux-doc",
    "libpython3*-stdlib": "libpython3-stdlib",
}


class CorpusUnavailableError(RuntimeError):
    """The packages can't be fetched here."""


def lines(name: str, count: int | None = None) -> list[str]:
    """The first `count` lines (by default all) of "english", "multilingual" or "code"."""
    path = CACHE / f"{name}.txt"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            draft = Path(folder, path.name)
            draft.write_text("".join(f"{line}\n" for line in collect(name, folder)), "utf-8")
            draft.replace(path)
    with path.open(encoding="utf-8", newline="\n") as file:
        return [line[:-1] for line in itertools.islice(file, count)]


def collect(name: str, folder: str) -> list[str]:
    found: set[str] = set()
    patterns = {real_name(package): pattern for package, pattern in SOURCES[name].items()}
    run("apt-get", "download", *patterns, folder=folder)
    for package, pattern in patterns.items():
        for filename, content in package_files(package, pattern, folder):
            found.update(line for line in extract(filename, content) if len(line.strip()) >= 20)
    if name != "code":
        # Translations leave much in English, and English manuals quote other languages.
        found = {line for line in found if is_english(line) == (name == "english")}
    shuffled = sorted(found)
    random.Random(0).shuffle(shuffled)
    return shuffled


def is_english(line: str) -> bool:
    return re.search(r"[^\0-\x7f\xa0-\xbf\u2000-\u27ff]", line) is None


def extract(filename: str, content: bytes) -> list[str]:
    if filename.endswith(".mo"):
        messages = gettext.GNUTranslations(io.BytesIO(content))._catalog  # type: ignore[attr-defined]
        return [line for text in messages.values() for line in text.splitlines()]
    text = content.decode("utf-8", "replace")
    if filename.endswith(".html"):
        found = re.findall(r'<p>(.*?)</p>|<div class="para">(.*?)</div>', text, re.DOTALL)
        paragraphs = [html.unescape(re.sub("<[^>]*>", "", "".join(parts))) for parts in found]
    elif filename.endswith(".rst.txt"):
        paragraphs = [block for block in text.split("\n\n") if is_prose(block)]
    else:
        return text.splitlines()
    return [re.sub(r"[ \t\r\n]+", " ", paragraph).strip() for paragraph in paragraphs]


def is_prose(block: str) -> bool:
    return block.rstrip().endswith((".", ":")) and not re.search(r"\.\. |===|---", block)


def real_name(package: str) -> str:
    if package not in PARENTS:
        return package
    dependencies = run("apt-cache", "depends", PARENTS[package]).decode().split()
    return fnmatch.filter(dependencies, package)[0]


def package_files(package: str, pattern: str, folder: str) -> Iterator[tuple[str, bytes]]:
    (archive,) = Path(folder).glob(f"{package}_*.deb")
    with tarfile.open(fileobj=io.BytesIO(run("dpkg-deb", "--fsys-tarfile", str(archive)))) as tar:
        for member in tar:
            if member.isfile() and fnmatch.fnmatch(member.name, pattern):
                file = tar.extractfile(member)
                assert file is not None
                yield member.name, file.read()


def run(*command: str, folder: str | None = None) -> bytes:
    try:
        return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise CorpusUnavailableError(
            f"`{' '.join(command)}` failed; the corpus needs Debian and `apt-get update`"
        ) from error


if __name__ == "__main__":
    for set_name in SOURCES:
        count = len(lines(set_name))
        print(f"{set_name}: {count:,} lines, {(CACHE / f'{set_name}.txt').stat().st_size:,} bytes")
