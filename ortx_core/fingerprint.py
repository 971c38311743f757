"""Ties a compiled library to the declarations that it was generated from."""

import zlib
from collections.abc import Iterable

from .schema import Attribute, Operator, Parameter


def fingerprint(operators: Iterable[Operator]) -> str:
    """Built plugins store this, so for the same declarations it must never change."""
    facts = []
    for operator in sorted(operators, key=lambda operator: operator.key):
        (signature,) = operator.signatures
        facts.append(
            [
                operator.key,
                signature.has_state,
                signature.variables,
                [_parameter_facts(parameter) for parameter in signature.inputs],
                [_parameter_facts(parameter) for parameter in signature.outputs],
                [_attribute_facts(attribute) for attribute in signature.attributes],
            ]
        )
    # This only has to catch a forgotten rebuild, and hashlib is slow to import.
    return f"{zlib.crc32(ascii(facts).encode()):08x}"


def _parameter_facts(parameter: Parameter) -> object:
    opaque = parameter.opaque
    return (
        parameter.name,
        parameter.dtype,
        parameter.flags,
        parameter.variable,
        opaque and (opaque.domain, opaque.name, [tuple(field) for field in opaque.fields]),
        [tuple(term) for term in parameter.shape],
    )


def _attribute_facts(attribute: Attribute) -> object:
    return attribute.name, attribute.type, attribute.flags, attribute.dtype, attribute.plain_default
