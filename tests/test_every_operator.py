"""Every installed operator, present or future, survives awkward cases alike on both backends."""

import re

import numpy as np
import onnxruntime as ort
import pytest
from awkward_cases import awkward_feeds, awkward_models
from building_blocks import one_node
from stored_examples import Example, load_examples

import ortx_core as core
from ortx_core.dtypes import FLOAT, numpy_dtype
from ortx_core.inventory import operator_reports
from ortx_core.schema import SCALAR
from ortx_core.testing import assert_same

REPORTS = {report.operator.name: report for report in reversed(operator_reports())}
# Exceptions that name no cause or remedy, since nobody meant to raise them.
ACCIDENTS = "(Assertion|Attribute|Index|Key|Memory|Overflow|Type|Unicode..code|ZeroDivision)Error"
STORED = {example.node.op_type: example for example in load_examples()}


def made_up_example(operator):
    """For an operator with no stored model; it may refuse this, and then must do so cleanly."""
    overload = operator.overloads[0]
    dtypes = [[p.dtype or FLOAT for p in side] for side in (overload.inputs, overload.outputs)]
    feeds = {
        f"x{i}": np.ones(1 if p.flags & SCALAR else 2, int).astype(str).astype(numpy_dtype(dtype))
        for i, (p, dtype) in enumerate(zip(overload.inputs, dtypes[0], strict=True))
    }
    return Example(one_node(operator.name, *dtypes, domain=operator.domain), feeds, [])


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return error


def is_random(session, feeds, first):
    """Whether the results vary from run to run, as they do where a tokenizer samples."""
    return any(outcome(assert_same, session.run(None, feeds), first) for _ in range(200))


class Backends:
    """Opens and runs on both backends at once, and notes wherever they disagree."""

    def __init__(self, report):
        self.name = report.operator.name
        self.faults = []
        self.options = []
        for backend in ("auto", "python"):
            options = ort.SessionOptions()
            options.log_severity_level, options.intra_op_num_threads = 4, 2
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            options.register_custom_ops_library(core.build([report.plugin], backend=backend))
            self.options.append(options)

    def open(self, model):
        return [outcome(ort.InferenceSession, model.SerializeToString(), o) for o in self.options]

    def compare(self, case, sessions, feeds):
        outcomes = [
            s if isinstance(s, Exception) else outcome(s.run, None, feeds) for s in sessions
        ]
        errors = [str(each) for each in outcomes if isinstance(each, Exception)]
        if len(errors) == 1:
            refuser = "kernel" if isinstance(outcomes[0], Exception) else "fallback"
            self.faults.append(f"{case}: only the {refuser} refuses: {errors[0]:.300}")
        elif errors and "left out" not in case and not all(f"{self.name}: " in e for e in errors):
            self.faults.append(f"{case}: an error does not name the operator: {errors!s:.400}")
        elif errors and re.search(f"{self.name}: {ACCIDENTS}", errors[1]):
            self.faults.append(f"{case}: the fallback fails by accident: {errors[1]:.300}")
        elif not errors:
            difference = outcome(assert_same, *outcomes)
            # Only the fallback, which calls the reference, can excuse a difference.
            if difference and not is_random(sessions[1], feeds, outcomes[1]):
                self.faults.append(f"{case}: {difference!s:.400}")


@pytest.mark.parametrize("name", sorted(REPORTS))
def test_awkward_cases(name):
    operator = REPORTS[name].operator
    example = STORED.get(name) or made_up_example(operator)
    backends = Backends(REPORTS[name])

    sessions = backends.open(example.model)
    for case, feeds in awkward_feeds(example.feeds):
        backends.compare(case, sessions, feeds)
    for session in sessions if example.results else ():
        assert_same(session.run(None, example.feeds), example.results, "after all the errors")

    for case, model in awkward_models(operator.signatures[0], example.model):
        backends.compare(case, backends.open(model), example.feeds)
    assert len(backends.faults) == 0, "\n".join(" ".join(f.split()) for f in backends.faults)
