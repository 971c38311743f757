"""The C++ declarations that a plugin's author writes the bodies of."""

from ..dtypes import ANY, DTYPES, STRING
from ..schema import (
    OPTIONAL,
    SCALAR,
    VARIADIC,
    Attribute,
    OpaqueType,
    Operator,
    Parameter,
    Signature,
)
from .cpp import identifier

_ATTRIBUTE_TYPES = {
    "int": "int64_t",
    "bool": "bool",
    "float": "float",
    "str": "std::string_view",
    "bytes": "std::string_view",
    "list[int]": "ortx::Span<int64_t>",
    "list[float]": "ortx::Span<float>",
}


def kernel_name(operator: Operator) -> str:
    return identifier(operator.name)


def record_name(opaque: OpaqueType) -> str:
    return identifier(opaque.record.__name__)


def _element_type(parameter: Parameter) -> str:
    return identifier(parameter.variable) if parameter.variable else DTYPES[parameter.dtype].cpp


def _tensor_type(dtype: int) -> str:
    return "ortx::AnyTensor" if dtype == ANY else f"ortx::Tensor<{DTYPES[dtype].cpp}>"


def input_type(parameter: Parameter) -> str:
    """Of one input, also for a variadic parameter."""
    if parameter.opaque:
        single = f"kernels::{record_name(parameter.opaque)}"
    elif parameter.flags & SCALAR:
        single = "std::string_view" if parameter.dtype == STRING else _element_type(parameter)
    elif parameter.variable:
        single = f"ortx::Tensor<{_element_type(parameter)}>"
    else:
        single = _tensor_type(parameter.dtype)
    return f"std::optional<{single}>" if parameter.flags & OPTIONAL else single


def output_type(parameter: Parameter) -> str:
    if parameter.opaque:
        return f"ortx::OpaqueOutput<kernels::{record_name(parameter.opaque)}>"
    return f"ortx::Output<{_element_type(parameter)}>"


def attribute_type(attribute: Attribute) -> str:
    single = _ATTRIBUTE_TYPES.get(attribute.type) or _tensor_type(attribute.dtype)
    may_be_absent = attribute.flags & OPTIONAL and attribute.default is None
    return f"std::optional<{single}>" if may_be_absent else single


def _attribute_parameters(signature: Signature) -> list[tuple[str, str]]:
    return [(attribute_type(attribute), attribute.name) for attribute in signature.attributes]


def _call_parameters(signature: Signature) -> list[tuple[str, str]]:
    def several(parameter: Parameter, single: str) -> tuple[str, str]:
        is_variadic = parameter.flags & VARIADIC
        return f"const std::vector<{single}>&" if is_variadic else single, parameter.name

    return [
        *(several(parameter, input_type(parameter)) for parameter in signature.inputs),
        *([] if signature.has_state else _attribute_parameters(signature)),
        *(several(parameter, output_type(parameter)) for parameter in signature.outputs),
    ]


def _named(parameters: list[tuple[str, str]]) -> list[str]:
    names: list[str] = []
    for _, name in parameters:
        name = identifier(name)
        while name in names:  # An output may be named like an input.
            name += "_"
        names.append(name)
    return [f"{cpp_type} {name}" for (cpp_type, _), name in zip(parameters, names, strict=True)]


def template_arguments(signature: Signature, overload: Signature) -> str:
    pairs = zip(signature.inputs, overload.inputs, strict=True)
    chosen = {
        generic.variable: DTYPES[filled.dtype].cpp for generic, filled in pairs if generic.variable
    }
    return f"<{', '.join(chosen[name] for name, _ in signature.variables)}>" if chosen else ""


def declare_kernel(operator: Operator) -> str:
    name, (signature,) = kernel_name(operator), operator.signatures
    variables = ", ".join(f"typename {identifier(variable)}" for variable, _ in signature.variables)
    template = f"template <{variables}> " if variables else ""
    parameters = ", ".join(["ortx::Context& context", *_named(_call_parameters(signature))])
    if signature.has_state:
        lines = [
            f"struct {name} {{",
            f"  explicit {name}({', '.join(_named(_attribute_parameters(signature)))});",
            f"  {template}void operator()({parameters}) const;",
            "  struct State;",
            "  std::shared_ptr<const State> state;",
            "};",
        ]
    else:
        lines = [f"{template}void {name}({parameters});"]
    if variables:
        instances = [_instantiate(name, signature, overload) for overload in signature.expand()]
        lines.append(f"#define ORTX_INSTANTIATE_{name} \\\n" + "; \\\n".join(instances))
    return "\n".join(lines)


def _instantiate(name: str, signature: Signature, overload: Signature) -> str:
    member, const = ("::operator()", " const") if signature.has_state else ("", "")
    types = ", ".join(["ortx::Context&", *(cpp_type for cpp_type, _ in _call_parameters(overload))])
    arguments = template_arguments(signature, overload)
    return f"  template void kernels::{name}{member}{arguments}({types}){const}"


def declare_record(opaque: OpaqueType) -> str:
    name = record_name(opaque)
    fields = [(_tensor_type(field.dtype), identifier(field.name)) for field in opaque.fields]
    made = ", ".join(f"{cpp_type}(raw[{i}])" for i, (cpp_type, _) in enumerate(fields))
    raws = ", ".join(f"{field}.raw()" for _, field in fields)
    return "\n".join(
        [
            f"struct {name} {{",
            *(f"  {cpp_type} {field};" for cpp_type, field in fields),
            f"  static {name} from_fields([[maybe_unused]] const ortxp_tensor* raw) "
            f"{{ return {{{made}}}; }}",
            f"  std::array<ortxp_tensor, {len(fields)}> raw_fields() const "
            f"{{ return {{{raws}}}; }}",
            "};",
        ]
    )
