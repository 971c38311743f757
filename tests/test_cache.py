"""`build()` works whatever has happened to the cache."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from building_blocks import TESTS, one_node, run_command, strings

import ortx_core as core
from ortx_core.host import STUB_PATH

MODEL = one_node("StringUpper", [8], [8])
RUN = """
import ortx_core as core
from building_blocks import one_node, strings
session = core.session(one_node("StringUpper", [8], [8]), plugins=["strings"])
print(session.run(None, {"x0": strings("a")})[0], core.build(["strings"]))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ORTX_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def works(session=None):
    session = session or core.session(MODEL, plugins=["strings"])
    return session.run(None, {"x0": strings("a")}) == ["A"]


def test_the_cache_is_private_and_named_by_content(cache):
    library = Path(core.build(["strings"]))
    assert library.parent.parent == cache
    assert core.build(["strings"]) == str(library) != core.build(["math"])
    for path in (cache, library.parent, library):
        assert stat.S_IMODE(path.stat().st_mode) == 0o700


def test_sixteen_processes_race_on_a_cold_cache(cache):
    code = "import sys, ortx_core; print(flush=True); sys.stdin.read(); "
    code += "path = ortx_core.build(['strings']); import ctypes; ctypes.CDLL(path); "
    code += f"assert open(path, 'rb').read() == open({STUB_PATH!r}, 'rb').read(); "
    code += "assert open(path[:-10] + 'ortx.manifest').read().endswith('end\\n'); print(path)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(16)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.close()
    assert {racer.stdout.read().strip() for racer in racers} == {core.build(["strings"])}
    assert [racer.wait() for racer in racers] == [0] * 16
    assert len(list(cache.glob("*/*"))) == 3


@pytest.mark.parametrize("content", [b"", b"junk", None])
def test_a_damaged_cache_is_mended(cache, content):
    folder = Path(core.build(["strings"])).parent
    for path in folder.iterdir():
        path.unlink()
        path.mkdir() if content is None else path.write_bytes(content)
    assert works()


def test_the_cache_is_deleted_while_in_use(cache):
    session = core.session(MODEL, plugins=["strings"])
    shutil.rmtree(cache)
    assert works(session)
    assert works()


@pytest.mark.parametrize("change", ["shared cache", "shared entry", "owner", "file"])
def test_nothing_is_loaded_from_where_others_can_write(cache, change):
    folder = Path(core.build(["strings"])).parent
    if change == "owner":
        if os.geteuid():
            pytest.skip("only root can give a folder away")
        os.chown(folder, 12345, 12345)
    elif change == "file":
        shutil.rmtree(cache)
        cache.write_text("")
    else:
        (cache if change == "shared cache" else folder).chmod(0o777)
    assert not core.build(["strings"]).startswith(str(cache))
    assert works()


@pytest.mark.parametrize("mount_options", ["ro", "noexec", "size=4k"])
def test_a_cache_that_is_read_only_noexec_or_full(cache, mount_options):
    cache.mkdir()
    unshare = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    mount = ["mount", "-t", "tmpfs", "-o", f"mode=700,{mount_options}", "tmpfs", cache]
    if not shutil.which("unshare") or run_command(*unshare, *mount, check=False).returncode:
        pytest.skip("this system does not allow a private mount")
    script = '"$@" && exec "$PYTHON" -c "$CODE"'
    result = run_command(
        *unshare,
        "sh",
        "-c",
        script,
        "sh",
        *mount,
        PYTHON=sys.executable,
        CODE=RUN,
        PYTHONPATH=TESTS,
    )
    assert result.stdout.startswith("['A'] /proc/self/fd/")
