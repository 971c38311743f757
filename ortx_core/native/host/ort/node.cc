#include "ort/node.h"

#include "ort/attributes.h"
#include "ort/call.h"
#include "ortx/error.h"

namespace ortx::host::ort {
namespace {

std::vector<bool> read_outputs_wanted(const Api& api, const KernelInfo* info,
                                      const std::vector<Parameter>& declared) {
  size_t count;
  api.check(api.KernelInfo_GetOutputCount(info, &count));
  std::vector<bool> wanted(std::max(count, declared.size() - declared.back().is_variadic()));
  for (size_t i = 0; i < wanted.size(); ++i) {
    size_t name_size = 0;  // Counts a NUL.
    if (i < count) api.check(api.KernelInfo_GetOutputName(info, i, nullptr, &name_size));
    wanted[i] = name_size > 1;
    if (!wanted[i] && parameter_at(declared, i).is_required()) {
      fail("output '", declared[i].name, "' is required; give it a name on the node");
    }
  }
  return wanted;
}

}  // namespace

Node::Node(const Api& api, const Operator& op, const Overload& overload, const KernelInfo* info)
    : api(api),
      op(op),
      overload(overload),
      attributes(read_attributes(api, info, overload.attributes)),
      outputs_wanted(read_outputs_wanted(api, info, overload.outputs)),
      state_(overload.data) {
  api.check(api.KernelInfo_GetInputCount(info, &input_count));
  if (!overload.create) return;
  ortxp_call call(*this, nullptr);
  call.raise_if_failed(overload.create(&kHostFunctions, &call, overload.data, &state_));
  attributes.clear();  // A vocabulary would otherwise be held twice.
}

Node::~Node() {
  if (overload.create && overload.destroy) overload.destroy(state_);
}

void Node::run(KernelContext* context) const {
  ortxp_call call(*this, context);
  call.raise_if_failed(overload.compute(&kHostFunctions, &call, state_));
  call.require_outputs();
}

}  // namespace ortx::host::ort
