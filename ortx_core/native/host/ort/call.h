// One invocation of a plugin's create or compute, and the host functions that serve it.
#pragma once

#include <atomic>

#include "ort/node.h"

struct ortxp_call {
 public:
  // Reads and checks the inputs. `context` is NULL for create.
  ortxp_call(const ortx::host::ort::Node& node, ortx::host::ort::KernelContext* context);

  const ortxp_tensor* attribute(size_t index) const;
  size_t input_count() const { return inputs_.size(); }
  const ortxp_tensor* input(size_t index) const;
  size_t output_count() const { return outputs_.size(); }
  bool output_wanted(size_t index) const;
  void* allocate(size_t index, ortx::Shape shape);
  void set_string(size_t index, size_t element, const char* data, size_t size);
  void set_opaque(size_t index, const ortxp_tensor* fields);
  void parallel_for(void (*task)(void*, size_t), size_t count, void* data) const;

  // Keeps the first error, which is the cause of any others. Safe from any thread.
  void record_error(const char* message) noexcept;
  void raise_if_failed(int status) const;
  void require_outputs() const;

 private:
  struct OutputState {
    bool is_allocated = false;
    ortx::host::ort::Value* value = nullptr;
    size_t string_count = 0;
    std::atomic<uint64_t> long_string_bytes{0};
    std::unique_ptr<char[]> unwanted;
  };

  void read_input(size_t index);
  const ortx::host::Parameter& declared_output(size_t index) const;

  const ortx::host::ort::Node& node_;
  ortx::host::ort::KernelContext* context_;
  std::vector<ortx::host::ort::TensorView> inputs_;
  std::vector<OutputState> outputs_;
  std::atomic<bool> has_failed_{false};
  std::string error_;
};

namespace ortx::host::ort {

extern const ortxp_host kHostFunctions;

}  // namespace ortx::host::ort
