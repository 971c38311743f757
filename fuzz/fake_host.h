// The host's side of the plugin ABI, without ONNX Runtime. It holds kernels to the ABI's rules.
#pragma once

#include <cstring>

#include "field_tensor.h"
#include "finding.h"
#include "ortx/error.h"
#include "output_limit.h"

namespace fuzz {

using Tensors = std::vector<std::optional<FieldTensor>>;

struct Result {
  std::optional<std::vector<int64_t>> shape;
  std::vector<char> bytes;
  std::vector<std::string> strings;

  bool operator==(const Result& other) const {
    return shape == other.shape && bytes == other.bytes && strings == other.strings;
  }
};

}  // namespace fuzz

struct ortxp_call {
  const ortx::host::Overload& overload;
  const fuzz::Tensors &attributes, &inputs;
  uint64_t omitted_outputs;  // A bit for each.
  // The second run gets other garbage in its outputs, and its tasks in the opposite order.
  bool is_second_run;
  std::vector<fuzz::Result> results{overload.outputs.size()};

  bool wants(size_t index) const {
    return overload.outputs[index].is_required() || !(omitted_outputs >> index & 1);
  }

  void* allocate(size_t index, ortx::Shape shape) {
    fuzz::Result& result = results.at(index);
    if (result.shape) fuzz::finding("an output was allocated twice");
    const int32_t dtype = overload.outputs[index].dtype;
    const size_t count = ortx::host::check_output_size(shape, dtype);
    result.shape = shape.to_vector();
    if (dtype == ORTXP_STRING) result.strings.resize(count);
    const size_t size = count * ortx::host::element_size(dtype);
    result.bytes.reserve(std::max<size_t>(size, 1));
    result.bytes.assign(size, is_second_run ? '\x55' : '\xAA');
    return result.bytes.data();
  }
};

namespace fuzz {

inline const ortxp_tensor* raw_at(const Tensors& tensors, size_t index) {
  return index < tensors.size() && tensors[index] ? &tensors[index]->raw : nullptr;
}

// An exception of the standard library tells users neither cause nor remedy.
inline int check_message(ortxp_call*, const char* message) {
  for (const char* start : {"std::", "basic_string", "vector::", "cannot create", "bad ",
                            "map::", "sto", "out of memory"}) {
    if (std::strncmp(message, start, std::strlen(start)) == 0) finding(message);
  }
  if (std::getenv("ORTX_FUZZ_ERRORS")) std::fprintf(stderr, "refused: %s\n", message);
  return 1;
}

inline const ortxp_host kHost = {
    sizeof(ortxp_host),
    check_message,
    [](ortxp_call* call, size_t index) { return raw_at(call->attributes, index); },
    [](ortxp_call* call) { return call->inputs.size(); },
    [](ortxp_call* call, size_t index) { return raw_at(call->inputs, index); },
    [](ortxp_call* call) { return call->results.size(); },
    [](ortxp_call* call, size_t index) -> int { return call->wants(index); },
    [](ortxp_call* call, size_t index, const int64_t* shape, size_t rank, void** data) {
      return ortx::catch_all([&] { *data = call->allocate(index, {shape, rank}); },
                             [](const char*) {});
    },
    [](ortxp_call* call, size_t index, size_t element, const char* data, size_t size) {
      call->results[index].strings[element].assign(data, size);
      return 0;
    },
    [](ortxp_call*, size_t, const ortxp_tensor*) { return 1; },
    [](ortxp_call* call, void (*task)(void*, size_t), size_t count, void* data) {
      for (size_t i = 0; i < count; ++i) task(data, call->is_second_run ? count - 1 - i : i);
    },
    [](ortxp_call*) { return ortx::host::max_output_bytes(); },
};

}  // namespace fuzz
