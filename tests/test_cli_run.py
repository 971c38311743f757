import json
import os
import pty
import subprocess
import sys

import numpy as np
import onnx
import pytest
from building_blocks import ortx, parse

import ortx_core as core
from ortx_core import Tensor
from ortx_core.cli import main

ECHO = "g (string[N] text) => (string[N] out) { out = Identity(text) }"
DOUBLE = "g (float[N,2] x) => (float[N,2] y) { y = Add(x, x) }"
PAIR = """g (string[N] a, int32[N] b) => (string[N] c, int32[N] d)
    { c = Identity(a) d = Identity(b) }"""
TEXTS = ["Zürich is lovely", "Hello, world", "測試"]
# More than the first rows, which always run alone.
WORDS = [" ".join("x" * (1 + i % 3 + j) for j in range(1 + i * i % 5)) for i in range(100)]
LENGTHS = [[len(word) for word in text.split()] for text in WORDS]
batch_sizes = []


def word_lengths(text):
    batch_sizes.append(len(text))
    if "bad" in text:
        raise ValueError("no bad words")
    return [[len(word) for word in row.split()] for row in text]


@pytest.fixture(scope="module", autouse=True)
def tokenizers():
    @core.onnx_op(domain="test.run")
    def padded(text: Tensor[str]) -> tuple[Tensor[np.int64], Tensor[np.int64]]:
        rows = word_lengths(text)
        ids = np.array([[0] * (max(map(len, rows)) - len(row)) + row for row in rows])
        return ids, (ids > 0).astype(np.int64)

    @core.onnx_op(domain="test.run")
    def ragged(text: Tensor[str]) -> tuple[Tensor[np.int64], Tensor[np.int64]]:
        rows = word_lengths(text)
        return np.array([n for row in rows for n in row]), np.cumsum([0, *map(len, rows)])


@pytest.fixture
def run(tmp_path, capfd, monkeypatch):
    """Returns the results, or the one line of an error."""
    monkeypatch.chdir(tmp_path)

    def run(graph, *arguments, **files):
        onnx.save(parse(graph, test_run=1) if isinstance(graph, str) else graph, "model.onnx")
        for suffix, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (tmp_path / f"rows.{suffix}").write_bytes(data)
            arguments += ("-i", f"rows.{suffix}")
        batch_sizes.clear()
        status = main(["run", "model.onnx", *arguments])
        out, err = capfd.readouterr()
        if status:
            assert err.count("\n") == 1, err
            return err
        return [json.loads(line) for line in out.split("\n")[:-1]]

    return run


def column(results, name):
    assert isinstance(results, list), results
    return [result[name] for result in results]


@pytest.mark.parametrize(
    "file",
    [
        {"txt": "Zürich is lovely\nHello, world\n測試"},
        {"TXT": "\ufeffZürich is lovely\r\n\r\nHello, world\r\n測試\r\n  \r\n"},
        {"csv": 'id,text\n1,Zürich is lovely\n2,"Hello, world"\n3,測試\n'},
        {"csv": "\ufeffText ;id;\r\nZürich is lovely;1;\r\n\r\nHello, world;2;\n測試;3;\n;;\n"},
        {"csv": 'sep=,\nReport\n\nid, text\n1, Zürich is lovely\n2, "Hello, world"\n3, 測試\n'},
        {"csv": "text\rZürich is lovely\rHello, world\r \r測試\r"},
        {"tsv": "id\ttext\n1\tZürich is lovely\n2\tHello, world\n3\t測試\n"},
        {"jsonl": '\ufeff{"id": 1, "text": "Z\\u00fcrich is lovely"}\r\n\n"Hello, world"\n"測試"'},
    ],
)
def test_files_as_people_save_them(run, file):
    assert column(run(ECHO, **file), "out") == TEXTS


def test_rows_from_elsewhere(run):
    assert column(run(ECHO, "--batch-size", "2", *TEXTS, ""), "out") == [*TEXTS, ""]
    utf16 = "\n".join(TEXTS).encode("utf-16")
    assert column(run(ECHO, "--encoding", "utf-16", txt=utf16), "out") == TEXTS
    np.save("texts.npy", np.array(TEXTS))
    assert column(run(ECHO, "-i", "texts.npy"), "out") == TEXTS


def test_awkward_texts_are_one_row_each(run):
    texts = ["a\u2028b\x0cc\x85", " nul\0 ", "x" * 200_000]
    assert column(run(ECHO, txt="\n".join(texts)), "out") == texts
    assert column(run(ECHO, "--keep-blank-lines", txt="a\n\nb\n"), "out") == ["a", "", "b"]
    table = f'text\n""\n"a\r\n\r\nb"\n{texts[2]}'
    assert column(run(ECHO, csv=table), "out") == ["", "a\n\nb", texts[2]]
    assert column(run(ECHO, csv="id,text\n1,\n2,text\n"), "out") == ["", "text"]


@pytest.mark.parametrize(
    "table", ["text\na\n\nb\n", "id,text\n1,a\n,\n3,b\n", "id,text\n1,a\n\n3,b"]
)
def test_a_blank_csv_row_is_kept_or_reported(run, tmp_path, table):
    assert column(run(ECHO, "--keep-blank-lines", csv=table), "out") == ["a", "", "b"]
    assert (
        "blank lines, first line 3"
        in ortx("run", "model.onnx", "-i", "rows.csv", cwd=tmp_path).stderr
    )


@pytest.mark.parametrize(
    ("graph", "file", "message"),
    [
        (ECHO, {"txt": "a\nZürich".encode("cp1252")}, "line 2: this is not utf-8"),
        (ECHO, {"csv": "id,review\n1,a\n"}, "the first line has ['id', 'review']"),
        (ECHO, {"csv": "id,kind\n1,text\n2,image\n"}, "no header has ['text']"),
        (ECHO, {"csv": "By Ann, 3 May\nid,text\n1,a\n"}, "If that line is a title"),
        (ECHO, {"csv": "id,text\n1,a\n2,b, c\n"}, "line 3: 3 fields"),
        (ECHO, {"csv": 'id,text\n1,"a\n2,b\n'}, "line 2: a quote"),
        (ECHO, {"csv": "text,text\na,b\n"}, "Several columns"),
        (ECHO, {"jsonl": '{"text": null}'}, "line 1: input 'text': null is not valid text"),
        (ECHO, {"jsonl": '"\\ud800"'}, "is not valid text"),
        (ECHO, {"jsonl": '{"body": "a"}'}, "no key 'text', only ['body']"),
        (ECHO, {"json": '[{"text": "a"}]'}, "array of objects"),
        (ECHO, {"json": '[\n"a"\n]'}, "line 1: this is not JSON"),
        (ECHO, {"npy": "text"}, "not a whole .npy file"),
        (DOUBLE, {"csv": "a;b\n1,5;2\n"}, "line 2: input 'x': '1,5' is not a number"),
        (DOUBLE, {"csv": "id,a,b\n1,2,3\n"}, "Choose with --column"),
        (DOUBLE, {"csv": "0,1\n2,3\n"}, "may be a header"),
        (DOUBLE, {"txt": "1 2 3"}, "shape [3] does not fit [N, 2]"),
        (DOUBLE, {"txt": "1 1e300"}, "too large for float32"),
        (PAIR, {"txt": "a"}, "several inputs (a, b)"),
        (PAIR, {"csv": "a,b\nx,1.5"}, "'1.5' is not a whole number"),
        (PAIR, {"csv": "a,b\nx,1e999999999"}, "too large for int32"),
        (PAIR, {"jsonl": '{"a": "x", "b": 2147483648}'}, "too large for int32"),
    ],
)
def test_the_message_names_the_cause(run, graph, file, message):
    assert message in run(graph, **file)


def test_numbers(run):
    expected = [[0.2, 4], [-6, 2000]]
    assert column(run(DOUBLE, "[0.1, 2]", "[-3, 1e3]"), "y") == expected
    assert column(run(DOUBLE, txt="0.1 2\n-3\t1e3\n"), "y") == expected
    assert column(run(DOUBLE, csv="0.1,2\n-3,1e3\n"), "y") == expected
    assert column(run(DOUBLE, csv="p;q\n0.1;2\n-3;1e3\n"), "y") == expected
    table = "q,id,p\n2,a,0.1\n1e3,b,-3\n"
    assert column(run(DOUBLE, "--column", "p", "--column", "q", csv=table), "y") == expected
    assert column(run(DOUBLE, "nan -inf"), "y") == [["NaN", "-Infinity"]]


def test_several_inputs(run):
    expected = [{"c": "x", "d": 12}, {"c": "y", "d": 12}]
    assert run(PAIR, csv="b,a\n12.0,x\n12,y\n") == expected
    assert (
        run(PAIR, "--column", "b=n", jsonl='{"a": "x", "n": 12}\n{"n": 12, "a": "y"}') == expected
    )
    assert run(PAIR, "--set", "b=12", "x", "y") == expected
    assert run(PAIR, "--set", "b=12", "--set", "a=x", "--only", "c") == [{"c": "x"}]


@pytest.mark.parametrize("shape", ["[N,2]", "[1,2]", "[7,2]", "[2]", "[]"])
def test_npy_in_and_out_with_any_batch_axis(run, shape):
    x = np.asfortranarray(np.arange(200.0).reshape(100, 2))
    np.save("x.npy", x)
    assert run(DOUBLE.replace("[N,2]", shape), "-i", "x.npy", "-o", "y.npy") == []
    y = np.load("y.npy")
    assert y.dtype == np.float32
    np.testing.assert_array_equal(y, 2 * x)


def test_no_rows_give_no_results(run):
    assert run(DOUBLE, "-o", "y.npy", csv="a,b\n") == []
    assert np.load("y.npy").shape == (0, 2)


def test_rows_of_different_lengths(run):
    graph = "g (int64[N,L] x) => (int64[N,L] y) { y = Identity(x) }"
    assert column(run(graph, jsonl="\n".join(map(str, LENGTHS))), "y") == LENGTHS


@pytest.mark.parametrize("batch_size", [1, 7, 32])
@pytest.mark.parametrize(
    ("operator", "second", "is_batched"),
    [
        ("Padded", "int64[N,L] attention_mask", True),
        ("Padded", "int64[N,L] other", False),
        ("Ragged", "int64[M] row_splits", True),
        ("Ragged", "int64[M] other", False),
    ],
)
def test_a_result_does_not_depend_on_the_batch(run, operator, second, is_batched, batch_size):
    ids = "int64[N,L] ids" if operator == "Padded" else "int64[T] ids"
    node = f"ids, {second.split()[1]} = test.run.{operator}(text)"
    graph = f"g (string[N] text) => ({ids}, {second}) {{ {node} }}"
    texts, expected = WORDS[1:], LENGTHS[1:]
    results = run(graph, "--only", "ids", "--batch-size", str(batch_size), *texts)
    assert column(results, "ids") == expected
    if batch_size > 1:
        assert (batch_sizes.count(batch_size) > 1) == is_batched


@pytest.mark.parametrize("texts", [["ab c", "d ef"], ["ab c", "d"], ["ab", "d"]])
def test_a_value_for_each_row_beside_ragged_ones(run, texts):
    graph = """g (string[N] text) => (int64[T] ids, int64[M] row_splits, string[N] same) {
        ids, row_splits = test.run.Ragged(text)
        same = Identity(text)
    }"""
    expected = [{"ids": list(map(len, text.split())), "same": text} for text in texts]
    assert run(graph, *texts) == expected


def test_padding_that_would_leak_into_a_result(run):
    graph = """g (string[N] text) => (float[N] mean) {
        ids, mask = test.run.Padded(text)
        numbers = Cast <to = 1> (ids)
        mean = ReduceMean <axes = [1], keepdims = 0> (numbers)
    }"""
    results = run(graph, *["a b"] * 64, *WORDS)
    np.testing.assert_allclose(column(results, "mean")[64:], list(map(np.mean, LENGTHS)), 1e-6)


def test_a_failure_names_its_row_and_leaves_the_old_output(run, tmp_path):
    graph = "g (string[N] text) => (int64[T] a, int64[M] row_splits) {a, row_splits = test.run.Ragged(text)}"  # noqa: E501
    (tmp_path / "out.jsonl").write_text("old")
    error = run(graph, "-o", "out.jsonl", txt="\n".join([*WORDS, "bad", "good"]))
    assert error == "ortx: rows.txt: line 101: Ragged: ValueError: no bad words\n"
    assert "can't hold" in run(graph, "-o", "out.npy", "a", "b c")
    assert (tmp_path / "out.jsonl").read_text() == "old"
    assert sorted(os.listdir()) == ["model.onnx", "out.jsonl", "rows.txt"]


def test_inputs_are_never_overwritten(run, tmp_path):
    os.symlink("rows.txt", "link.jsonl")
    for output in ("rows.txt", "link.jsonl", "./model.onnx"):
        assert "would destroy an input" in run(ECHO, "-o", output, txt="a")
    model = parse("g (float[N] x) => (float[N] y) { y = Add(x, w) }")
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(1, np.float32), "w"))
    onnx.external_data_helper.convert_model_to_external_data(model, location="w", size_threshold=0)
    assert "would destroy an input" in run(model, "1", "-o", "w")
    assert (tmp_path / "rows.txt").read_text() == "a"


def test_a_file_is_not_taken_for_a_text(run, tmp_path):
    (tmp_path / "a.csv").touch()
    assert "with -i a.csv" in run(ECHO, "a.csv")


COMMAND = [sys.executable, "-m", "ortx_core", "run", "model.onnx"]


def test_standard_input_is_answered_as_it_arrives(run):
    run(ECHO, "a")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--batch-size", "1"], **pipes) as process:
        for text in TEXTS:
            os.write(process.stdin.fileno(), f"{text}\n".encode())
            assert json.loads(process.stdout.readline()) == {"out": text}
    assert process.returncode == 0


def test_a_terminal_shows_progress(run):
    run(ECHO, txt="a\nb\nc\n")
    screen, terminal = pty.openpty()
    size = {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    arguments = ["-i", "rows.txt", "-o", "out.jsonl"]
    subprocess.run([*COMMAND, *arguments], stderr=terminal, env=os.environ | size, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"0/3" in shown.read(4096)


def test_memory_does_not_grow_with_the_input(run):
    def peak_megabytes(rows):
        np.save("x.npy", np.ones((rows, 10_000), np.float32))
        code = "from ortx_core.cli import main; main(); print(open('/proc/self/status').read())"
        arguments = ["run", "model.onnx", "-i", "x.npy", "-o", "y.npy"]
        status = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True)
        assert len(np.load("y.npy", mmap_mode="r")) == rows
        return int(status.split("VmHWM:")[1].split()[0]) / 1000

    run(DOUBLE.replace("2", "10000"), txt="")
    assert peak_megabytes(3000) - peak_megabytes(500) < 30
