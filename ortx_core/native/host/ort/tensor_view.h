// An ortxp_tensor, with whatever memory it needs beyond ONNX Runtime's own.
#pragma once

#include <array>
#include <string_view>

#include "ort/api.h"
#include "ortx/tensor.h"
#include "schema.h"

namespace ortx::host::ort {

class TensorView {
 public:
  TensorView() = default;
  TensorView(const TensorView&) = delete;  // It points into itself.

  // NULL until one of the other methods has been called.
  const ortxp_tensor* get() const { return is_set_ ? &tensor_ : nullptr; }

  // Numbers stay where they are, so `value` must outlive the view; strings are copied.
  void view(const Api& api, const Value* value);
  // For a scalar or a list.
  void copy_numbers(int32_t dtype, size_t rank, const void* data, size_t count);
  // Returns where to write the one string's bytes.
  char* make_string(size_t size);
  // Copies viewed numbers, so that their owner may go.
  void detach();
  void decode_as(const OpaqueType& type);

 private:
  void read_type_and_shape(const Api& api, const Value* value);
  int64_t* set_rank(size_t rank);
  // For tensor_.count elements.
  std::pair<char*, size_t*> allocate_strings(size_t bytes);

  ortxp_tensor tensor_{};
  bool is_set_ = false;
  std::array<int64_t, 6> small_shape_;
  std::vector<int64_t> large_shape_;
  std::unique_ptr<uint64_t[]> memory_;
  std::vector<ortxp_tensor> fields_;
};

}  // namespace ortx::host::ort
