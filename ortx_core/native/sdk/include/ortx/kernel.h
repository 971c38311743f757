// What a kernel is given: its context and its outputs.
#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>

#include "abi.h"
#include "error.h"
#include "tensor.h"

namespace ortx {

class Context {
 public:
  Context(const ortxp_host* host, ortxp_call* call) : host_(host), call_(call) {}

  // Calls body(begin, end) for pieces of [0, size), `grain` items each, on ONNX Runtime's pool.
  // A piece should take ten microseconds or more. If pieces throw, one exception is thrown here.
  template <typename Body>
  void parallel_for(size_t size, size_t grain, const Body& body) const {
    if (grain == 0) grain = 1;
    if (size <= grain) {
      if (size > 0) body(size_t{0}, size);
      return;
    }
    std::atomic<bool> failed{false};
    std::exception_ptr failure;
    auto piece = [&](size_t index) noexcept {
      if (failed.load(std::memory_order_relaxed)) return;
      try {
        const size_t begin = index * grain;
        body(begin, size - begin > grain ? begin + grain : size);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    };
    host_->parallel_for(
        call_, [](void* data, size_t index) { (*static_cast<decltype(piece)*>(data))(index); },
        (size - 1) / grain + 1, &piece);
    if (failure) std::rethrow_exception(failure);
  }

  // allocate() applies this limit itself, but can't see how long an output's strings will be.
  uint64_t max_output_bytes() const { return host_->max_output_bytes(call_); }

  const ortxp_host& host() const { return *host_; }
  ortxp_call* call() const { return call_; }

 private:
  const ortxp_host* host_;
  ortxp_call* call_;
};

// Turns the exceptions of `body` into an error of the call.
template <typename Body>
int guard(const ortxp_host* host, ortxp_call* call, Body&& body) noexcept {
  Context context(host, call);
  return catch_all([&] { body(context); }, [&](const char* why) { host->fail(call, why); });
}

class OutputSlot {
 public:
  OutputSlot(const Context& context, size_t index) : context_(context), index_(index) {}

  // False for an optional output that the node leaves out: skip the work for it.
  bool wanted() const { return context_.host().output_wanted(context_.call(), index_) != 0; }

 protected:
  // The host keeps the first error of a call, so its own reason is the one that users see.
  static void check(int status) {
    if (status != 0) fail("the host refused an output");
  }

  void* allocate_raw(Shape shape) const {
    void* data = nullptr;
    check(context_.host().allocate(context_.call(), index_, shape.data(), shape.size(), &data));
    return data;
  }

  Context context_;
  size_t index_;
};

template <typename T>
class Output : public OutputSlot {
 public:
  using OutputSlot::OutputSlot;

  // The memory is not zeroed.
  T* allocate(Shape shape) const { return static_cast<T*>(allocate_raw(shape)); }
};

// The elements of an allocated string output, each "" until it is set.
class StringWriter : private OutputSlot {
 public:
  using OutputSlot::OutputSlot;

  // Copies `text`. Pieces of a parallel_for may set different elements at once.
  void set(size_t element, std::string_view text) const {
    check(context_.host().set_string(context_.call(), index_, element, text.data(), text.size()));
  }
};

template <>
class Output<String> : public OutputSlot {
 public:
  using OutputSlot::OutputSlot;

  StringWriter allocate(Shape shape) const {
    allocate_raw(shape);
    return {context_, index_};
  }
};

// `Record` is the struct that `ortx generate` writes for an opaque type.
template <typename Record>
class OpaqueOutput : public OutputSlot {
 public:
  using OutputSlot::OutputSlot;

  void set(const Record& value) const {
    check(context_.host().set_opaque(context_.call(), index_, value.raw_fields().data()));
  }
};

}  // namespace ortx
