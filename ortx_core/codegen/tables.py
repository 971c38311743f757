"""The schema tables through which a library describes itself, and the calls into its kernels."""

from collections.abc import Sequence

from ..errors import DeclarationError
from ..schema import VARIADIC, Attribute, OpaqueType, Operator, Parameter, Signature
from . import declarations
from .cpp import literal, string_literal
from .declarations import kernel_name, record_name


def _array(lines: list[str], cpp_type: str, name: str, items: Sequence[str]) -> str:
    """Defines an array, and returns the pointer and count that refer to it."""
    if not items:
        return "nullptr, 0"
    lines.append(f"const {cpp_type} {name}[] = {{{', '.join(items)}}};")
    return f"{name}, {len(items)}"


def _sized(cpp_type: str, *fields: object) -> str:
    return f"{{sizeof({cpp_type}), {', '.join(map(str, fields))}}}"


def opaque_table(opaque: OpaqueType) -> str:
    lines: list[str] = []
    name = record_name(opaque)
    items = [f"{{{string_literal(field.name)}, {field.dtype}}}" for field in opaque.fields]
    fields = _array(lines, "ortxp_field", f"{name}_fields", items)
    names = string_literal(opaque.domain), string_literal(opaque.name)
    lines.append(
        f"const ortxp_opaque_type {name}_type = {_sized('ortxp_opaque_type', *names, fields)};"
    )
    return "\n".join(lines)


def kernel_tables(operator: Operator) -> str:
    """A namespace with the kernel's entry points, and `describe_N(domain)` for each overload."""
    name, (signature,) = kernel_name(operator), operator.signatures
    lines = [f"namespace op_{name} {{"]
    rules = [
        _array(lines, "ortxp_shape_term", f"shape_{i}", [literal(list(t)) for t in output.shape])
        for i, output in enumerate(signature.outputs)
    ]
    items = [
        _sized("ortxp_attribute", string_literal(a.name), a.kind, a.flags, a.dtype)
        for a in signature.attributes
    ]
    attributes = _array(lines, "ortxp_attribute", "attributes", items)
    values = [_read_attribute(lines, operator, *pair) for pair in enumerate(signature.attributes)]
    lifetime = "nullptr, nullptr"
    if signature.has_state:
        made = f"new kernels::{name}({', '.join(values)})"
        lines.append(f"void* create([[maybe_unused]] ortx::Context& context) {{ return {made}; }}")
        lifetime = f"sdk::create<create>, sdk::destroy<kernels::{name}>"

    for n, overload in enumerate(signature.expand()):
        call = _call(name, signature, overload, [] if signature.has_state else values)
        lines.append(
            f"void run_{n}(ortx::Context& context, [[maybe_unused]] void* state) {{ {call}; }}"
        )
        items = [_parameter(parameter, "nullptr, 0") for parameter in overload.inputs]
        inputs = _array(lines, "ortxp_parameter", f"inputs_{n}", items)
        items = [_parameter(*pair) for pair in zip(overload.outputs, rules, strict=True)]
        outputs = _array(lines, "ortxp_parameter", f"outputs_{n}", items)
        functions = f"sdk::compute<run_{n}>, {lifetime}, nullptr"
        op = _sized(
            "ortxp_op",
            "domain",
            string_literal(operator.name),
            functions,
            inputs,
            outputs,
            attributes,
        )
        lines.append(f"ortxp_op describe_{n}(const char* domain) {{ return {op}; }}")
    return "\n".join([*lines, f"}}  // namespace op_{name}"])


def _parameter(parameter: Parameter, rule: str) -> str:
    opaque = f"&{record_name(parameter.opaque)}_type" if parameter.opaque else "nullptr"
    name = string_literal(parameter.name)
    return _sized("ortxp_parameter", name, parameter.dtype, parameter.flags, opaque, rule)


def _read_attribute(lines: list[str], operator: Operator, index: int, attribute: Attribute) -> str:
    arguments = ["context", str(index)]
    if attribute.default is not None:
        if attribute.type == "tensor":
            raise DeclarationError(
                f"{operator.name}: a kernel can't be given the default of the tensor attribute "
                f"'{attribute.name}'; make the default None."
            )
        default = literal(attribute.plain_default)
        if attribute.type.startswith("list"):
            element = "float" if attribute.type == "list[float]" else "int64_t"
            lines.append(f"const std::vector<{element}> default_{index} = {default};")
            default = f"default_{index}"
        arguments.append(default)
    return f"sdk::attribute<{declarations.attribute_type(attribute)}>({', '.join(arguments)})"


def _call(name: str, signature: Signature, overload: Signature, attributes: list[str]) -> str:
    arguments = ["context"]
    for index, parameter in enumerate(overload.inputs):
        read = "inputs_from" if parameter.flags & VARIADIC else "input"
        arguments.append(f"sdk::{read}<{declarations.input_type(parameter)}>(context, {index})")
    arguments += attributes
    for index, parameter in enumerate(overload.outputs):
        output = declarations.output_type(parameter)
        make = f"sdk::outputs_from<{output}>" if parameter.flags & VARIADIC else output
        arguments.append(f"{make}(context, {index})")
    kernel = f"kernels::{name}"
    callee = f"static_cast<const {kernel}*>(state)->operator()" if signature.has_state else kernel
    return f"{callee}{declarations.template_arguments(signature, overload)}({', '.join(arguments)})"


def entry_point(plugin_name: str, fingerprint: str, operators: Sequence[Operator]) -> str:
    rows = [
        f"      op_{kernel_name(operator)}::describe_{n}({string_literal(operator.domain)}),"
        for operator in operators
        for n in range(len(operator.overloads))
    ]
    names = string_literal(plugin_name), string_literal(fingerprint)
    plugin = _sized("ortxp_plugin", "ORTXP_ABI_VERSION", *names, "ops.data(), ops.size()")
    return "\n".join(
        [
            "const ortxp_plugin* ortxp_get_plugin() {",
            f"  static const std::array<ortxp_op, {len(rows)}> ops = {{",
            *rows,
            "  };",
            f"  static const ortxp_plugin plugin = {plugin};",
            "  return &plugin;",
            "}",
        ]
    )
