#include "python_kernel.h"

#include <thread>

#include "arrays.h"

namespace ortx::bridge {
namespace {

// One overload, for all its nodes.
struct Definition {
  host::Overload schema;
  py::object bind;                        // From a node's attributes to the function to call.
  std::vector<py::object> input_records;  // The class of each opaque input.
  std::vector<py::object> output_records;
  bool returns_tuple;
};

struct PythonNode {
  const Definition& definition;
  py::object function;
};

bool interpreter_is_running() {
#if PY_VERSION_HEX >= 0x030D0000
  return Py_IsInitialized() && !Py_IsFinalizing();
#else
  return Py_IsInitialized() && !_Py_IsFinalizing();
#endif
}

[[noreturn]] void fail_with_traceback(const py::error_already_set& error) {
  // Before Python 3.12, an exception gets its traceback only when Python code catches it.
  if (error.trace()) PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
  const py::bytes message =
      py::module_::import("ortx_core.errors").attr("describe_exception")(error.value());
  // ONNX Runtime makes every failure its own exception; Ctrl-C must still stop the program.
  if (error.matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
  fail(std::string_view(message));
}

// The exiting interpreter ends a daemon thread by unwinding it, which aborts the process in ONNX
// Runtime's frames. So the thread waits here for the exit. `call` is C, and throws nothing else.
template <typename Call>
auto parking_at_exit(Call call) {
  try {
    return call();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

py::object call_python(py::handle function, const py::tuple& arguments) {
  PyObject* result =
      parking_at_exit([&] { return PyObject_Call(function.ptr(), arguments.ptr(), nullptr); });
  if (!result) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

// Runs `body` with the GIL, and turns its exceptions into an error of the call.
template <typename Body>
int with_python(const ortxp_host* host, ortxp_call* call, Body body) {
  if (!interpreter_is_running()) return host->fail(call, "Python has shut down");
  const PyGILState_STATE gil = parking_at_exit([] { return PyGILState_Ensure(); });
  const int status = guard(host, call, [&](const Context& context) {
    try {
      body(context);
    } catch (const py::error_already_set& error) {
      fail_with_traceback(error);
    }
  });
  PyGILState_Release(gil);
  return status;
}

py::object read_input(const Definition& definition, size_t index, const ortxp_tensor* tensor) {
  if (!tensor) return py::none();
  index = std::min(index, definition.schema.inputs.size() - 1);
  const host::Parameter& declared = definition.schema.inputs[index];
  if (!declared.opaque) return declared.is_scalar() ? to_scalar(*tensor) : to_array(*tensor);
  return to_record(definition.input_records[index], tensor->fields, declared.opaque->fields.size());
}

void write_opaque(const Context& context, size_t index, const host::Parameter& declared,
                  py::handle record_class, py::handle value) {
  if (!py::isinstance(value, record_class)) {
    fail("output '", declared.name, "' is a ", Py_TYPE(value.ptr())->tp_name, "; return a ",
         declared.opaque->name);
  }
  const RecordFields fields(*declared.opaque, value);
  if (context.host().set_opaque(context.call(), index, fields.get())) fail("the host refused it");
}

void write_result(const Context& context, const Definition& definition, size_t index,
                  py::handle result) {
  auto value = py::reinterpret_borrow<py::object>(result);
  const size_t position = std::min(index, definition.schema.outputs.size() - 1);
  const host::Parameter& declared = definition.schema.outputs[position];
  if (!OutputSlot(context, index).wanted() || (value.is_none() && declared.is_optional())) return;
  if (declared.is_optional() && PyCallable_Check(value.ptr()))
    value = call_python(value, py::tuple());
  if (declared.opaque) {
    write_opaque(context, index, declared, definition.output_records[position], value);
  } else {
    write_output(context, index, to_result(value, declared.dtype, declared.name), declared.dtype);
  }
}

void write_results(const Context& context, const Definition& definition, py::handle result) {
  const size_t expected = context.host().output_count(context.call());
  const host::Parameter& first = definition.schema.outputs[0];
  // An opaque value is a tuple too, and a list stands for one tensor if only one is declared.
  const bool is_record = first.opaque && py::isinstance(result, definition.output_records[0]);
  const bool is_several = (py::isinstance<py::tuple>(result) && !is_record) ||
                          (definition.returns_tuple && py::isinstance<py::list>(result));
  const size_t count = is_several ? py::len(result) : 1;
  if (count != expected) {
    fail("the function returned ", count, count == 1 ? " value" : " values", ", but the node has ",
         expected, expected == 1 ? " output" : " outputs", "; return one value for each");
  }
  if (!is_several) return write_result(context, definition, 0, result);
  size_t index = 0;
  for (py::handle value : result) write_result(context, definition, index++, value);
}

int create(const ortxp_host* host, ortxp_call* call, void* data, void** state) {
  return with_python(host, call, [&](const Context&) {
    const Definition& definition = *static_cast<Definition*>(data);
    py::list attributes;
    for (size_t i = 0; i < definition.schema.attributes.size(); ++i) {
      const ortxp_tensor* value = host->attribute(call, i);
      if (!value) {
        attributes.append(py::none());
      } else if (definition.schema.attributes[i].kind == ORTXP_ATTRIBUTE_STRING) {
        attributes.append(py::bytes(Tensor<String>(*value)[0]));
      } else {
        attributes.append(to_array(*value));
      }
    }
    *state = new PythonNode{definition, definition.bind(attributes)};
  });
}

int compute(const ortxp_host* host, ortxp_call* call, void* state) {
  return with_python(host, call, [&](const Context& context) {
    const PythonNode& node = *static_cast<PythonNode*>(state);
    const std::vector<host::Parameter>& declared = node.definition.schema.inputs;
    const size_t named = declared.size() - (!declared.empty() && declared.back().is_variadic());
    py::tuple inputs(std::max(named, host->input_count(call)));
    for (size_t i = 0; i < inputs.size(); ++i) {
      inputs[i] = read_input(node.definition, i, host->input(call, i));
    }
    write_results(context, node.definition, call_python(node.function, inputs));
  });
}

void destroy(void* state) {
  // An InferenceSession may outlive the interpreter, whose objects then can't be released.
  if (!interpreter_is_running()) return;
  const py::gil_scoped_acquire gil;
  delete static_cast<PythonNode*>(state);
}

template <typename T>
T get(py::handle object, const char* name) {
  return object.attr(name).cast<T>();
}

std::vector<host::Parameter> read_parameters(py::handle declared,
                                             std::vector<py::object>& records) {
  std::vector<host::Parameter> parameters;
  for (py::handle parameter : declared) {
    const py::object opaque = parameter.attr("opaque");
    parameters.push_back({get<std::string>(parameter, "name"), get<int32_t>(parameter, "dtype"),
                          get<uint32_t>(parameter, "flags"),
                          opaque.is_none() ? std::nullopt : std::optional(read_opaque(opaque)),
                          read_shape_rule(parameter.attr("shape"))});
    records.push_back(opaque.is_none() ? opaque : opaque.attr("record"));
  }
  return parameters;
}

std::unique_ptr<Definition> read_definition(py::handle overload) {
  auto definition = std::make_unique<Definition>();
  host::Overload& schema = definition->schema;
  schema.inputs = read_parameters(overload.attr("inputs"), definition->input_records);
  schema.outputs = read_parameters(overload.attr("outputs"), definition->output_records);
  for (py::handle attribute : overload.attr("attributes")) {
    schema.attributes.push_back({get<std::string>(attribute, "name"),
                                 get<int32_t>(attribute, "kind"), get<uint32_t>(attribute, "flags"),
                                 get<int32_t>(attribute, "dtype")});
  }
  schema.compute = compute;
  schema.create = create;
  schema.destroy = destroy;
  schema.data = definition.get();
  definition->bind = overload.attr("bind");
  definition->returns_tuple =
      schema.outputs.size() > 1 || (!schema.outputs.empty() && schema.outputs[0].is_variadic());
  return definition;
}

}  // namespace

host::OpaqueType read_opaque(py::handle type) {
  host::OpaqueType opaque{get<std::string>(type, "domain"), get<std::string>(type, "name"), {}};
  for (py::handle field : type.attr("fields")) {
    opaque.fields.push_back({get<std::string>(field, "name"), get<int32_t>(field, "dtype")});
  }
  return opaque;
}

host::ShapeRule read_shape_rule(py::handle terms) {
  host::ShapeRule rule;
  for (py::handle term : terms) {
    rule.push_back({get<int32_t>(term, "kind"), get<int32_t>(term, "input"),
                    get<int64_t>(term, "a"), get<int64_t>(term, "b")});
  }
  return rule;
}

const host::Operator* make_operator(const std::string& domain, const std::string& name,
                                    const std::vector<py::object>& overloads) {
  host::Operator op{domain, name, {}};
  std::vector<std::unique_ptr<Definition>> definitions;
  for (const py::object& overload : overloads) {
    op.overloads.push_back(definitions.emplace_back(read_definition(overload))->schema);
  }
  host::validate(op);
  for (auto& definition : definitions) definition.release();
  return new host::Operator(std::move(op));
}

}  // namespace ortx::bridge
