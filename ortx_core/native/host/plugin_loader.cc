#include "plugin_loader.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "ortx/error.h"
#include "platform.h"

namespace ortx::host {
namespace {

constexpr char kEntryPoint[] = "ortxp_get_plugin";

// Built plugins depend on these positions.
static_assert(offsetof(ortxp_plugin, abi_version) == 8 && offsetof(ortxp_plugin, op_count) == 40);
static_assert(offsetof(ortxp_op, compute) == 24 && offsetof(ortxp_op, attribute_count) == 96);
static_assert(offsetof(ortxp_parameter, shape_term_count) == 40);
static_assert(offsetof(ortxp_attribute, dtype) == 24);
static_assert(offsetof(ortxp_opaque_type, field_count) == 32);
static_assert(offsetof(ortxp_host, max_output_bytes) == 88);
static_assert(sizeof(ortxp_tensor) == 56 && sizeof(ortxp_shape_term) == 24);

std::string text(const char* maybe_null) { return maybe_null ? maybe_null : ""; }

// Copies an array of structs as the plugin's header laid them out; fields it lacks are zero.
template <typename Struct>
std::vector<Struct> read_array(const Struct* first, size_t count) {
  std::vector<Struct> items(count);
  const char* next = reinterpret_cast<const char*>(first);
  for (Struct& item : items) {
    if (!first || first->struct_size == 0) fail("its schema has a missing array or struct_size");
    std::memcpy(&item, next, std::min(first->struct_size, sizeof item));
    next += first->struct_size;
  }
  return items;
}

OpaqueType read_opaque(const ortxp_opaque_type* raw_type) {
  const ortxp_opaque_type raw = read_array(raw_type, 1)[0];
  OpaqueType type{text(raw.domain), text(raw.name), {}};
  for (size_t i = 0; i < raw.field_count; ++i) {
    type.fields.push_back({text(raw.fields[i].name), raw.fields[i].dtype});
  }
  return type;
}

std::vector<Parameter> read_parameters(const ortxp_parameter* first, size_t count) {
  std::vector<Parameter> parameters;
  for (const ortxp_parameter& raw : read_array(first, count)) {
    parameters.push_back({text(raw.name), raw.dtype, raw.flags,
                          raw.opaque ? std::optional(read_opaque(raw.opaque)) : std::nullopt,
                          ShapeRule(raw.shape, raw.shape + raw.shape_term_count)});
  }
  return parameters;
}

Overload read_overload(const ortxp_op& raw) {
  std::vector<Attribute> attributes;
  for (const ortxp_attribute& attribute : read_array(raw.attributes, raw.attribute_count)) {
    attributes.push_back({text(attribute.name), attribute.kind, attribute.flags, attribute.dtype});
  }
  return {read_parameters(raw.inputs, raw.input_count),
          read_parameters(raw.outputs, raw.output_count),
          std::move(attributes),
          raw.compute,
          raw.create,
          raw.destroy,
          raw.data};
}

PluginLibrary read_description(const ortxp_plugin* description) {
  const ortxp_plugin raw = read_array(description, 1)[0];
  if (raw.abi_version > ORTXP_ABI_VERSION) {
    fail("it was built for plugin ABI ", raw.abi_version, ", but this ortx has ABI ",
         ORTXP_ABI_VERSION, "; upgrade ortx-core");
  }
  std::map<OperatorKey, std::vector<Overload>> overloads;
  for (const ortxp_op& op : read_array(raw.ops, raw.op_count)) {
    overloads[{text(op.domain), text(op.name)}].push_back(read_overload(op));
  }
  std::vector<Operator> operators;
  for (auto& [key, group] : overloads) {
    validate(operators.emplace_back(Operator{key.first, key.second, std::move(group)}));
  }
  PluginLibrary plugin{text(raw.name), text(raw.fingerprint), {}};
  for (Operator& op : operators) plugin.operators.push_back(new Operator(std::move(op)));
  return plugin;
}

}  // namespace

bool is_plugin_library(const std::string& path) {
  return platform::find_symbol(platform::open_library(path), kEntryPoint) != nullptr;
}

PluginLibrary read_plugin_library(const std::string& path) {
  void* entry_point = platform::find_symbol(platform::open_library(path), kEntryPoint);
  try {
    if (!entry_point) fail("it does not export ", kEntryPoint, ", so it is not an ortx plugin");
    return read_description(reinterpret_cast<decltype(&ortxp_get_plugin)>(entry_point)());
  } catch (const Error& error) {
    fail(path, ": ", error.what());
  }
}

}  // namespace ortx::host
