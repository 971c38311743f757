"""What users have stored goes on working."""

import pytest
from stored_examples import load_examples

import ortx_core as core
from ortx_core.catalogue import FIRST_PARTY
from ortx_core.testing import assert_same

EXAMPLES = load_examples()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.node.op_type)
def test_a_stored_model_gives_its_stored_results(example, backend):
    results = core.session(example.model, backend=backend).run(None, example.feeds)
    assert_same(results, example.results, example.node.op_type)


def test_every_operator_has_a_stored_model():
    names = {name for names in FIRST_PARTY.values() for name in names.split()}
    assert len(names) > 50
    assert names - {example.node.op_type for example in EXAMPLES} == set()
