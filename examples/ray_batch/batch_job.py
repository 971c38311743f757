"""A Ray Data job whose workers run a model with a compiled operator and a Python one."""

import numpy as np
import onnx.parser
import ray

import ortx_core as core
from ortx_core import Tensor

GRAPH = """
<ir_version: 8, opset_import: ["": 17, "ai.onnx.contrib": 1]>
label (string[N] text) => (string[N] loud, int64[N] words) {
    loud = ai.onnx.contrib.StringUpper(text)
    words = ai.onnx.contrib.CountWords(text)
}
"""


@core.onnx_op
def count_words(text: Tensor[str]) -> Tensor[np.int64]:
    return np.array([len(line.split()) for line in text])


class Labeller:
    """Ray makes one in each worker, so the session is opened once for many batches."""

    def __init__(self, spec: core.SessionSpec) -> None:
        self.session = spec.open()

    def __call__(self, batch: dict[str, Tensor[str]]) -> dict[str, Tensor[np.generic]]:
        loud, words = self.session.run(None, {"text": batch["text"]})
        return {"loud": loud, "words": words}


def main() -> None:
    ray.init(address="local", num_cpus=3, include_dashboard=False, _node_ip_address="127.0.0.1")
    spec = core.SessionSpec(onnx.parser.parse_model(GRAPH), plugins=["strings"])
    lines = ray.data.from_items([{"text": f"line {n}" + " word" * (n % 3)} for n in range(1000)])
    labelled = lines.map_batches(
        Labeller,
        fn_constructor_args=[spec],
        batch_size=100,
        compute=ray.data.ActorPoolStrategy(size=2),
    )
    rows = labelled.take_all()
    print(f"{len(rows)} rows, {sum(row['words'] for row in rows)} words")
    print(f"first: {min(row['loud'] for row in rows)}")


if __name__ == "__main__":
    main()
