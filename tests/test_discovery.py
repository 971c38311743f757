"""Installed plugins, as a new process finds them."""

import json
import shutil

import pytest
from building_blocks import install_fake, ortx, run_python

import ortx_core as core
from ortx_core.resolution import Offer, resolve
from ortx_core.schema import Operator

TWICE = """
    plugin = Plugin("acme", domain="{domain}")
    @plugin.op(native={native})
    def twice(x: Tensor[np.float32]) -> Tensor[np.float32]:
        "Doubles."
        return x * 2
"""
RUN_TWICE = """
    for _ in range(2):
        session = core.session(one_node("Twice"))
    print(session.run(None, {"x0": floats(2)})[0])
"""


def install_twice(site, name="acme", *, domain="ai.onnx.contrib", native=False, **keywords):
    return install_fake(site, name, TWICE.format(domain=domain, native=native), **keywords)


def test_installing_and_removing_changes_the_next_process(tmp_path):
    install_twice(tmp_path / "site")
    assert run_python(RUN_TWICE, path=[tmp_path / "site"]).stdout == "[4.]\n"
    shutil.rmtree(tmp_path / "site")
    assert (
        "No installed plugin" in run_python(RUN_TWICE, path=[tmp_path / "site"], check=False).stderr
    )


@pytest.mark.parametrize(
    ("library", "why"), [(None, "without its compiled library"), (b"junk", "does not load")]
)
def test_a_plugin_without_a_working_library_falls_back_with_one_warning(tmp_path, library, why):
    package = install_twice(tmp_path, native=True)
    if library:
        (package / "libortx_acme.so").write_bytes(library)
    result = run_python(RUN_TWICE, path=[tmp_path], PYTHONWARNINGS="always")
    assert result.stdout == "[4.]\n"
    assert result.stderr.count("PluginWarning: ") == result.stderr.count(why) == 1

    refused = run_python("core.build(backend='native')", path=[tmp_path], check=False)
    assert "Plugin 'acme' can't run compiled" in refused.stderr
    (listed,) = json.loads(ortx("ops", "Twice", "--json", PYTHONPATH=tmp_path).stdout)
    assert (listed["plugin"], listed["status"]) == ("acme", "fallback")
    assert why in listed["reason"]


@pytest.mark.parametrize("source", ["import missing_module", "raise SystemExit", "plugin = 3"])
def test_a_broken_plugin_warns_once_and_the_rest_work(tmp_path, source):
    install_twice(tmp_path, "works")
    install_fake(tmp_path, "broken", source)
    result = run_python(RUN_TWICE, path=[tmp_path], PYTHONWARNINGS="always")
    assert result.stdout == "[4.]\n"
    assert result.stderr.count("Plugin 'broken' is broken") == 1
    named = run_python("core.build(['broken'])", path=[tmp_path], check=False)
    assert "OrtxError: Plugin 'broken' is broken" in named.stderr
    listed = json.loads(ortx("plugins", "--json", PYTHONPATH=tmp_path).stdout)
    statuses = {plugin["name"]: plugin["status"] for plugin in listed}
    assert statuses.items() >= {"broken": "broken", "works": "python", "math": "compiled"}.items()


def test_two_distributions_with_one_plugin_name(tmp_path):
    install_twice(tmp_path, "one", entry="same")
    install_twice(tmp_path, "two", entry="same")
    result = run_python("core.build(['same'])", path=[tmp_path], check=False)
    assert "fake-one 1.0 and fake-two 1.0 use that name" in result.stderr


def test_a_plugin_in_onnxs_domain_loads_only_when_named(tmp_path):
    install_twice(tmp_path, domain="ai.onnx.ml")
    code = """
        model = one_node("Twice", domain="ai.onnx.ml")
        print(core.session(model, plugins=["acme"]).run(None, {"x0": floats(2)})[0])
        core.session(model)
    """
    result = run_python(code, path=[tmp_path], check=False)
    assert result.stdout == "[4.]\n"
    assert "plugin 'acme', which is not selected" in result.stderr


def test_resolution_does_not_depend_on_order():
    compiled, plain = Operator("d", "Fast", (), native=True), Operator("d", "Plain", ())
    a, b = Offer("a", (compiled, plain), "liba.so"), Offer("b", (Operator("e", "Fast", ()),))
    assert resolve([a, b], "auto") == resolve([b, a], "auto")
    assert resolve([a], "auto") == [(a, (compiled,), (plain,))]
    assert resolve([a], "native") == [(a, (compiled,), ())]
    assert resolve([a], "python") == [(a, (), (compiled, plain))]
    for offers in ([a, Offer("c", (plain,))], [Offer("c", (plain,)), a]):
        with pytest.raises(
            core.OrtxError, match=r"'a' and 'c' both provide d::Plain.*plugins=\['a'\]"
        ):
            resolve(offers, "auto")


def test_a_plugin_adds_a_subcommand(tmp_path):
    source = """
        plugin = Plugin("acme")
        @plugin.commands
        def add(commands):
            commands.add_parser("greet").set_defaults(run=lambda arguments: print("hello"))
    """
    install_fake(tmp_path, "acme", source)
    assert ortx("greet", PYTHONPATH=tmp_path).stdout == "hello\n"


def test_a_plugin_whose_commands_fail_leaves_the_others_working(tmp_path):
    install_fake(tmp_path, "acme", 'plugin = Plugin("acme"); plugin.commands(lambda _: 1 / 0)')
    result = ortx("text", "--help", PYTHONPATH=tmp_path)
    assert "attach" in result.stdout
    assert "Plugin 'acme' could not add its commands: division by zero" in result.stderr


def test_listing():
    assert "StringUpper" in ortx("ops").stdout
    assert "ortx-plugin-math 0." in ortx("plugins").stdout
    assert "plugin: math\n  status: compiled" in ortx("ops", "SegmentSum").stdout
    refused = ortx("ops", "SegmentSun", check=False)
    assert refused.returncode == 1
    assert refused.stderr.endswith("Did you mean SegmentSum?\n")
