#include "ort/tensor_view.h"

#include <algorithm>

#include "opaque.h"
#include "ortx/error.h"
#include "platform.h"

namespace ortx::host::ort {

int64_t* TensorView::set_rank(size_t rank) {
  int64_t* shape = small_shape_.data();
  if (rank > small_shape_.size()) {
    large_shape_.resize(rank);
    shape = large_shape_.data();
  }
  is_set_ = true;
  tensor_.rank = rank;
  tensor_.shape = shape;
  return shape;
}

std::pair<char*, size_t*> TensorView::allocate_strings(size_t bytes) {
  const size_t offset_count = tensor_.count + 1;
  platform::expect_buffers(offset_count * sizeof(size_t) + bytes);
  memory_.reset(new uint64_t[offset_count + (bytes + ORTXP_STRING_PADDING) / 8 + 1]);
  size_t* offsets = reinterpret_cast<size_t*>(memory_.get());
  char* text = reinterpret_cast<char*>(offsets + offset_count);
  offsets[0] = 0;
  offsets[tensor_.count] = bytes;
  std::fill_n(text + bytes, ORTXP_STRING_PADDING, 0);
  tensor_.offsets = offsets;
  tensor_.data = text;
  return {text, offsets};
}

void TensorView::read_type_and_shape(const Api& api, const Value* value) {
  if (const auto read = api.GetTensorElementTypeAndShapeDataReference) {
    const int64_t* shape;
    size_t rank;
    api.check(read(value, &tensor_.dtype, &shape, &rank));
    std::copy_n(shape, rank, set_rank(rank));
    return;
  }
  TypeAndShape* type;
  api.check(api.GetTensorTypeAndShape(value, &type));
  const std::unique_ptr<TypeAndShape, void (*)(TypeAndShape*)> owner(
      type, api.ReleaseTensorTypeAndShapeInfo);
  size_t rank;
  api.check(api.GetTensorElementType(type, &tensor_.dtype));
  api.check(api.GetDimensionsCount(type, &rank));
  api.check(api.GetDimensions(type, set_rank(rank), rank));
}

void TensorView::view(const Api& api, const Value* value) {
  read_type_and_shape(api, value);
  tensor_.count = 1;
  for (size_t axis = 0; axis < tensor_.rank; ++axis) tensor_.count *= tensor_.shape[axis];

  if (tensor_.dtype != ORTXP_STRING) {
    void* data;
    api.check(api.GetTensorMutableData(value, &data));
    // An empty tensor has no memory, but memcpy and its like must not be given NULL.
    tensor_.data = data ? data : small_shape_.data();
    return;
  }
  size_t bytes = 0;
  if (tensor_.count > 0) api.check(api.GetStringTensorDataLength(value, &bytes));
  const auto [text, offsets] = allocate_strings(bytes);
  if (tensor_.count > 0) {
    api.check(api.GetStringTensorContent(value, text, bytes, offsets, tensor_.count));
  }
}

void TensorView::copy_numbers(int32_t dtype, size_t rank, const void* data, size_t count) {
  *set_rank(rank) = count;
  tensor_.dtype = dtype;
  tensor_.count = count;
  tensor_.data = data;
  detach();
}

char* TensorView::make_string(size_t size) {
  set_rank(0);
  tensor_.dtype = ORTXP_STRING;
  tensor_.count = 1;
  return allocate_strings(size).first;
}

void TensorView::detach() {
  if (tensor_.dtype == ORTXP_STRING) return;
  const size_t bytes = tensor_.count * element_size(tensor_.dtype);
  memory_.reset(new uint64_t[bytes / 8 + 1]);
  std::copy_n(static_cast<const char*>(tensor_.data), bytes,
              reinterpret_cast<char*>(memory_.get()));
  tensor_.data = memory_.get();
}

void TensorView::decode_as(const OpaqueType& type) {
  if (reinterpret_cast<uintptr_t>(tensor_.data) % alignof(uint64_t) != 0) detach();
  fields_ = decode(type, {static_cast<const char*>(tensor_.data), tensor_.count});
  tensor_.fields = fields_.data();
}

}  // namespace ortx::host::ort
