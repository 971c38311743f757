"""The manual's examples run, and its links lead somewhere."""

import importlib.util
import re
import sys

import pytest
from building_blocks import ROOT, run_command

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[ep]*/*/README.md")])


def python_in(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", list(filter(python_in, PAGES)), ids=name_of)
def test_examples(page, tmp_path, need, hub_file):
    """A page's examples are one program, which asserts what the page claims."""
    code = python_in(page)
    if re.search(r"^import onnxruntime_extensions", code, re.MULTILINE):
        need(importlib.util.find_spec("onnxruntime_extensions"), "install onnxruntime-extensions")
    for repository in set(re.findall(r'"([\w-]+/[\w-]+)"', code)):
        hub_file(repository, "config.json")
    (tmp_path / "examples.py").write_text(code, "utf-8")
    assert "Traceback" not in run_command(sys.executable, "examples.py", cwd=tmp_path).stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
