// Turns the C ABI's untyped values into a kernel's parameters. For generated code.
#pragma once

#include <array>
#include <optional>
#include <type_traits>
#include <vector>

#include "kernel.h"

namespace ortx::detail {

template <typename T>
struct Type {};

template <typename T>
T convert(const ortxp_tensor* raw, Type<T>) {
  if constexpr (std::is_base_of_v<AnyTensor, T>) {
    return T(*raw);
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return Tensor<String>(*raw)[0];
  } else if constexpr (std::is_same_v<T, bool>) {
    // A flag is an int as an attribute, and a byte as an input.
    return raw->dtype == ORTXP_INT64 ? Tensor<int64_t>(*raw)[0] : Tensor<uint8_t>(*raw)[0];
  } else if constexpr (std::is_arithmetic_v<T>) {
    return Tensor<T>(*raw)[0];
  } else {
    return T::from_fields(raw->fields);
  }
}

template <typename T>
Span<T> convert(const ortxp_tensor* raw, Type<Span<T>>) {
  return {static_cast<const T*>(raw->data), raw->count};
}

template <typename T>
std::optional<T> convert(const ortxp_tensor* raw, Type<std::optional<T>>) {
  if (!raw) return std::nullopt;
  return convert(raw, Type<T>{});
}

template <typename T>
T input(const Context& context, size_t index) {
  return convert(context.host().input(context.call(), index), Type<T>{});
}

template <typename T>
std::vector<T> inputs_from(const Context& context, size_t first) {
  std::vector<T> inputs;
  const size_t count = context.host().input_count(context.call());
  for (size_t i = first; i < count; ++i) inputs.push_back(input<T>(context, i));
  return inputs;
}

template <typename T>
std::vector<T> outputs_from(const Context& context, size_t first) {
  std::vector<T> outputs;
  const size_t count = context.host().output_count(context.call());
  for (size_t i = first; i < count; ++i) outputs.emplace_back(context, i);
  return outputs;
}

template <typename T>
T attribute(const Context& context, size_t index) {
  return convert(context.host().attribute(context.call(), index), Type<T>{});
}

template <typename T>
T attribute(const Context& context, size_t index, T if_absent) {
  return attribute<std::optional<T>>(context, index).value_or(if_absent);
}

// The three entry points of an operator, around the functions that generated code supplies.

template <void (*Compute)(Context&, void*)>
int compute(const ortxp_host* host, ortxp_call* call, void* state) {
  return guard(host, call, [&](Context& context) { Compute(context, state); });
}

template <void* (*Create)(Context&)>
int create(const ortxp_host* host, ortxp_call* call, void*, void** state) {
  return guard(host, call, [&](Context& context) { *state = Create(context); });
}

template <typename Kernel>
void destroy(void* state) {
  delete static_cast<Kernel*>(state);
}

}  // namespace ortx::detail
