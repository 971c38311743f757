#include "ort/shape_inference.h"

#include <algorithm>
#include <atomic>
#include <functional>

#include "ortx/error.h"
#include "shape_rule.h"

namespace ortx::host::ort {
namespace {

PartialShape read_shape(const Api& api, const TypeAndShape* type) {
  size_t rank;
  api.check(api.GetDimensionsCount(type, &rank));
  // An unknown rank arrives as rank 0, so rank 0 can't be believed.
  if (rank == 0) return std::nullopt;
  std::vector<int64_t> sizes(rank);
  std::vector<const char*> symbols(rank);
  api.check(api.GetDimensions(type, sizes.data(), rank));
  api.check(api.GetSymbolicDimensions(type, symbols.data(), rank));
  std::vector<Dimension> shape;
  for (size_t i = 0; i < rank; ++i) shape.push_back({sizes[i], symbols[i] ? symbols[i] : ""});
  return shape;
}

void write_shape(const Api& api, ShapeContext* context, size_t index, int32_t dtype,
                 std::vector<Dimension> shape) {
  static std::atomic<uint64_t> unknown_count{0};
  std::vector<int64_t> sizes;
  std::vector<const char*> symbols;
  for (Dimension& dimension : shape) {
    // Without a name the size -1 would be taken at its word, and two alike as equal.
    if (dimension.size < 0 && dimension.symbol.empty()) {
      dimension.symbol = concat("ortx_unknown_", unknown_count++);
    }
    sizes.push_back(std::max<int64_t>(dimension.size, -1));
    symbols.push_back(dimension.symbol.c_str());
  }
  TypeAndShape* type;
  api.check(api.CreateTensorTypeAndShapeInfo(&type));
  const std::unique_ptr<TypeAndShape, void (*)(TypeAndShape*)> owner(
      type, api.ReleaseTensorTypeAndShapeInfo);
  api.check(api.SetTensorElementType(type, dtype));
  api.check(api.SetDimensions(type, sizes.data(), sizes.size()));
  api.check(api.SetSymbolicDimensions(type, symbols.data(), symbols.size()));
  api.check(api.ShapeInferContext_SetOutputTypeShape(context, index, type));
}

// ONNX Runtime asks the first overload about the nodes of all of them.
const Overload* find_overload(const Operator& op, const std::vector<int32_t>& dtypes) {
  for (const Overload& overload : op.overloads) {
    bool matches = !overload.inputs.empty() || dtypes.empty();
    for (size_t i = 0; matches && i < dtypes.size(); ++i) {
      const int32_t declared = parameter_at(overload.inputs, i).dtype;
      matches = declared == dtypes[i] || declared == ORTXP_ANY || dtypes[i] == ORTXP_ANY;
    }
    if (matches) return &overload;
  }
  return nullptr;
}

}  // namespace

bool can_infer_shapes(const Operator& op, int minor_version) {
  const std::vector<Parameter>& inputs = op.overloads[0].inputs;
  // Before 1.24, inference crashes on a node with an omitted input.
  if (minor_version < 24 &&
      !std::all_of(inputs.begin(), inputs.end(), std::mem_fn(&Parameter::is_required))) {
    return false;
  }
  for (const Overload& overload : op.overloads) {
    for (const Parameter& output : overload.outputs) {
      if (!output.shape.empty()) return true;
    }
  }
  return false;
}

void infer_shapes(const Api& api, const Operator& op, ShapeContext* context) {
  size_t input_count;
  api.check(api.ShapeInferContext_GetInputCount(context, &input_count));
  std::vector<int32_t> dtypes(input_count, ORTXP_ANY);
  std::vector<PartialShape> shapes(input_count);
  for (size_t i = 0; i < input_count; ++i) {
    TypeAndShape* type = nullptr;  // Owned by the context.
    if (!api.succeeded(api.ShapeInferContext_GetInputTypeShape(context, i, &type)) || !type)
      continue;
    api.check(api.GetTensorElementType(type, &dtypes[i]));
    shapes[i] = read_shape(api, type);
  }
  const Overload* overload = find_overload(op, dtypes);
  for (size_t i = 0; overload && i < overload->outputs.size(); ++i) {
    const Parameter& output = overload->outputs[i];
    // The API doesn't tell how many outputs the node has, and doesn't check the index.
    if (!output.is_required()) continue;
    if (const PartialShape shape = apply_shape_rule(output.shape, shapes)) {
      write_shape(api, context, i, output.dtype, *shape);
    }
  }
}

}  // namespace ortx::host::ort
