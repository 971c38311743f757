// One node of a graph: ONNX Runtime's kernel on one side, the plugin ABI's calls on the other.
#pragma once

#include "ort/tensor_view.h"

namespace ortx::host::ort {

// The constructor and run() throw the operator's errors.
class Node {
 public:
  Node(const Api& api, const Operator& op, const Overload& overload, const KernelInfo* info);
  Node(const Node&) = delete;
  ~Node();

  void run(KernelContext* context) const;

  const Api& api;
  const Operator& op;
  const Overload& overload;
  std::vector<TensorView> attributes;
  size_t input_count = 0;
  std::vector<bool> outputs_wanted;

 private:
  void* state_;
};

}  // namespace ortx::host::ort
