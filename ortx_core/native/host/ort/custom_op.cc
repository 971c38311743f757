#include "ort/custom_op.h"

#include "ort/node.h"
#include "ort/shape_inference.h"
#include "ortx/error.h"

namespace ortx::host::ort {
namespace {

struct Adapter : CustomOp {
  const Api& api;
  const Operator& op;
  const Overload& overload;
};

const Adapter& adapter(const CustomOp* op) { return *static_cast<const Adapter*>(op); }
const std::vector<Parameter>& inputs(const CustomOp* op) { return adapter(op).overload.inputs; }
const std::vector<Parameter>& outputs(const CustomOp* op) { return adapter(op).overload.outputs; }

Characteristic characteristic(const Parameter& parameter) {
  return parameter.is_variadic() ? kVariadic : parameter.is_optional() ? kOptional : kRequired;
}

template <typename Body>
Status* as_status(const Api& api, const Operator& op, Body body) {
  Status* status = nullptr;
  catch_all(body, [&](const char* why) { status = api.error(concat(op.name, ": ", why).c_str()); });
  return status;
}

Status* create_node(const CustomOp* op, const Function*, const KernelInfo* info, void** node) {
  const Adapter& self = adapter(op);
  *node = nullptr;
  return as_status(self.api, self.op,
                   [&] { *node = new Node(self.api, self.op, self.overload, info); });
}

Status* run_node(void* kernel, KernelContext* context) {
  const Node& node = *static_cast<Node*>(kernel);
  return as_status(node.api, node.op, [&] { node.run(context); });
}

Status* infer_node_shapes(const CustomOp* op, ShapeContext* context) {
  // A status from here would be ignored and leak. Without inference, shapes just stay unknown.
  catch_all([&] { infer_shapes(adapter(op).api, adapter(op).op, context); }, [](const char*) {});
  return nullptr;
}

}  // namespace

const CustomOp* make_custom_op(const Api& api, const Operator& op, const Overload& overload) {
  using Op = const CustomOp*;
  CustomOp table{};
  table.version = kApiVersion;
  table.GetName = [](Op op) { return adapter(op).op.name.c_str(); };
  table.GetExecutionProviderType = [](Op) { return "CPUExecutionProvider"; };
  table.GetInputTypeCount = [](Op op) { return inputs(op).size(); };
  table.GetInputType = [](Op op, size_t i) { return inputs(op)[i].dtype; };
  table.GetInputCharacteristic = [](Op op, size_t i) { return characteristic(inputs(op)[i]); };
  table.GetInputMemoryType = [](Op, size_t) { return kDefaultMemory; };
  table.GetVariadicInputMinArity = [](Op) { return 0; };
  table.GetVariadicInputHomogeneity = [](Op op) -> int {
    return inputs(op).back().dtype != ORTXP_ANY;
  };
  table.GetOutputTypeCount = [](Op op) { return outputs(op).size(); };
  table.GetOutputType = [](Op op, size_t i) { return outputs(op)[i].dtype; };
  table.GetOutputCharacteristic = [](Op op, size_t i) { return characteristic(outputs(op)[i]); };
  table.GetVariadicOutputMinArity = [](Op) { return 0; };
  table.GetVariadicOutputHomogeneity = [](Op) { return 1; };
  table.CreateKernelV2 = create_node;
  table.KernelComputeV2 = run_node;
  table.KernelDestroy = [](void* node) { delete static_cast<Node*>(node); };
  if (can_infer_shapes(op, api.minor_version)) table.InferOutputShapeFn = infer_node_shapes;
  return new Adapter{table, api, op, overload};
}

}  // namespace ortx::host::ort
