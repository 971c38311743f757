"""What is generated and committed is up to date, and the generators treat their input well."""

import pytest
import reference
from building_blocks import ROOT, ortx

PROJECTS = sorted(path.parents[1] for path in ROOT.glob("[ep]*/*/native/operators.h"))


@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.name)
def test_headers(project):
    assert ortx("generate", "--check", project, check=False).stderr == ""


def test_the_reference_and_the_catalogue():
    files = reference.generated_files()
    assert [p for p, text in files.items() if p.read_text("utf-8") != text] == [], "make generate"


def test_generate_follows_a_projects_declarations(tmp_path):
    ortx("new", "acme", cwd=tmp_path)
    project = tmp_path / "acme"
    settings, source = project / "pyproject.toml", project / "src/ortx_plugin_acme/__init__.py"
    settings.write_bytes(b"\xef\xbb\xbf" + settings.read_bytes().replace(b"\n", b"\r\n"))
    ortx("generate", "--check", cwd=project)

    source.write_text(source.read_text().replace("float32", "float64"))
    (project / "ortx_sdk/include/ortx/abi.h").write_text("from an older release")
    refused = ortx("generate", "--check", project, check=False)
    assert refused.returncode == 1
    assert "operators.h" in refused.stderr
    assert "abi.h" in refused.stderr

    ortx("generate", project)
    ortx("generate", "--check", project)
    assert "ortx::Tensor<double> x" in (project / "native/operators.h").read_text()


@pytest.mark.parametrize("name", ["../up", "two words", 'a"b', "1st", "é", "", "taken", "Text"])
def test_new_refuses_a_bad_name_and_writes_nothing(tmp_path, name):
    (tmp_path / "taken").mkdir()
    result = ortx("new", name, cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert [path.name for path in tmp_path.rglob("*")] == ["taken"]
