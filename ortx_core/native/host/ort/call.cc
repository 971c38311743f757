#include "ort/call.h"

#include <algorithm>

#include "opaque.h"
#include "ortx/error.h"
#include "output_limit.h"

#ifdef ORTX_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

using namespace ortx;
using namespace ortx::host;
using namespace ortx::host::ort;

ortxp_call::ortxp_call(const Node& node, KernelContext* context)
    : node_(node),
      context_(context),
      inputs_(context ? node.input_count : 0),
      outputs_(context ? node.outputs_wanted.size() : 0) {
  for (size_t i = 0; i < inputs_.size(); ++i) read_input(i);
}

void ortxp_call::read_input(size_t index) {
  const Parameter& declared = parameter_at(node_.overload.inputs, index);
  const Value* value = nullptr;
  node_.api.check(node_.api.KernelContext_GetInput(context_, index, &value));
  if (!value) {
    if (!declared.is_optional()) fail("input '", declared.name, "' is required; wire it");
    return;
  }
  TensorView& view = inputs_[index];
  view.view(node_.api, value);
  const AnyTensor tensor(*view.get());
  if (!is_supported(tensor.raw().dtype)) {
    fail("input '", declared.name, "' has the ONNX element type ", tensor.raw().dtype,
         ", which a custom operator can't carry; cast it first");
  }
  if (declared.is_scalar() && (tensor.rank() > 1 || tensor.size() != 1)) {
    fail("input '", declared.name, "' has shape ", tensor.shape(),
         "; give it one value, of shape [] or [1]");
  }
  if (!declared.opaque) return;
  try {
    view.decode_as(*declared.opaque);
  } catch (const Error& error) {
    fail("input '", declared.name, "': ", error.what());
  }
}

const ortxp_tensor* ortxp_call::attribute(size_t index) const {
  return index < node_.attributes.size() ? node_.attributes[index].get() : nullptr;
}

const ortxp_tensor* ortxp_call::input(size_t index) const {
  return index < inputs_.size() ? inputs_[index].get() : nullptr;
}

bool ortxp_call::output_wanted(size_t index) const {
  return index < outputs_.size() && node_.outputs_wanted[index];
}

const Parameter& ortxp_call::declared_output(size_t index) const {
  if (index >= outputs_.size()) fail("the kernel wrote output ", index, ", which does not exist");
  return parameter_at(node_.overload.outputs, index);
}

void* ortxp_call::allocate(size_t index, Shape shape) {
  const Parameter& declared = declared_output(index);
  OutputState& output = outputs_[index];
  if (output.is_allocated) fail("the kernel allocated output '", declared.name, "' twice");
  const size_t count = check_output_size(shape, declared.dtype);
  output.is_allocated = true;
  const Api& api = node_.api;
  if (output_wanted(index)) {
    api.check(
        api.KernelContext_GetOutput(context_, index, shape.data(), shape.size(), &output.value));
  }
  if (declared.dtype == ORTXP_STRING) {
    output.string_count = count;
    return nullptr;
  }
  void* data = nullptr;
  if (output.value) api.check(api.GetTensorMutableData(output.value, &data));
  if (data) return data;
  // Unwanted or empty; even then memcpy and its like must not be given NULL.
  output.unwanted.reset(new char[count * element_size(declared.dtype)]);
  return output.unwanted.get();
}

void ortxp_call::set_string(size_t index, size_t element, const char* data, size_t size) {
  if (index >= outputs_.size() || element >= outputs_[index].string_count) {
    fail("the kernel set string ", element, " of output ", index, ", which it has not allocated");
  }
  Value* const value = outputs_[index].value;
  if (!value) return;
  // The limit on their number bounds short strings, and counting them would slow threads down.
  constexpr size_t kLongString = 256;
  if (size >= kLongString) check_text_size(outputs_[index].long_string_bytes += size);
  // FillStringTensor would be shorter, but cuts at a NUL.
  char* buffer;
  node_.api.check(node_.api.GetResizedStringTensorElementBuffer(value, element, size, &buffer));
  std::copy_n(data, size, buffer);
}

void ortxp_call::set_opaque(size_t index, const ortxp_tensor* fields) {
  const Parameter& declared = declared_output(index);
  if (!declared.opaque) fail("the kernel set output '", declared.name, "', which is not opaque");
  const int64_t size = encoded_size(*declared.opaque, fields);
  encode(*declared.opaque, fields, static_cast<char*>(allocate(index, {size})));
}

void ortxp_call::parallel_for(void (*task)(void*, size_t), size_t count, void* data) const {
  if (!context_) fail("the kernel called parallel_for outside compute");
#ifdef ORTX_THREAD_SANITIZER
  // The pool is not instrumented, so state its order: each task comes after the caller's work and
  // before its return. Tasks stay unordered among themselves.
  struct Job {
    void (*task)(void*, size_t);
    void* data;
  } job{task, data};
  const auto ordered = [](void* started, size_t index) {
    __tsan_acquire(started);
    Job& job = *static_cast<Job*>(started);
    job.task(job.data, index);
    __tsan_release(&job.data);
  };
  __tsan_release(&job);
  node_.api.check(node_.api.KernelContext_ParallelFor(context_, ordered, count, 0, &job));
  __tsan_acquire(&job.data);
#else
  node_.api.check(node_.api.KernelContext_ParallelFor(context_, task, count, 0, data));
#endif
}

void ortxp_call::record_error(const char* message) noexcept {
  if (has_failed_.exchange(true)) return;
  catch_all([&] { error_ = message ? message : ""; }, [](const char*) {});
}

void ortxp_call::raise_if_failed(int status) const {
  if (status == 0 && !has_failed_) return;
  throw Error(error_.empty() ? concat("the kernel failed with status ", status) : error_);
}

void ortxp_call::require_outputs() const {
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (output_wanted(i) && !outputs_[i].is_allocated) {
      fail("it gave no value for output '", declared_output(i).name, "', which the node uses");
    }
  }
}

namespace ortx::host::ort {
namespace {

template <typename Body>
int guarded(ortxp_call* call, Body body) {
  return catch_all(body, [call](const char* message) { call->record_error(message); });
}

}  // namespace

const ortxp_host kHostFunctions = {
    sizeof(ortxp_host),
    [](ortxp_call* call, const char* message) {
      call->record_error(message);
      return 1;
    },
    [](ortxp_call* call, size_t index) { return call->attribute(index); },
    [](ortxp_call* call) { return call->input_count(); },
    [](ortxp_call* call, size_t index) { return call->input(index); },
    [](ortxp_call* call) { return call->output_count(); },
    [](ortxp_call* call, size_t index) -> int { return call->output_wanted(index); },
    [](ortxp_call* call, size_t index, const int64_t* shape, size_t rank, void** data) {
      return guarded(call, [&] { *data = call->allocate(index, {shape, rank}); });
    },
    [](ortxp_call* call, size_t index, size_t element, const char* data, size_t size) {
      return guarded(call, [&] { call->set_string(index, element, data, size); });
    },
    [](ortxp_call* call, size_t index, const ortxp_tensor* fields) {
      return guarded(call, [&] { call->set_opaque(index, fields); });
    },
    [](ortxp_call* call, void (*task)(void*, size_t), size_t count, void* data) {
      guarded(call, [&] { call->parallel_for(task, count, data); });
    },
    [](ortxp_call* call) {
      uint64_t limit = 0;
      guarded(call, [&] { limit = max_output_bytes(); });
      return limit;
    },
};

}  // namespace ortx::host::ort
