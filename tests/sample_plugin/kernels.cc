#include <algorithm>

#include "operators.h"

using ortx::Context;
using ortx::Output;
using ortx::String;
using ortx::Tensor;

template <typename Number>
void kernels::Scale(Context& context, Tensor<Number> x, float factor, Output<Number> result) {
  Number* y = result.allocate(x.shape());
  context.parallel_for(x.size(), 100, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) y[i] = static_cast<Number>(x[i] * factor);
  });
}
ORTX_INSTANTIATE_Scale;

void kernels::Zeros(Context&, int64_t count, std::optional<bool> extra, Output<float> result) {
  count += extra.value_or(false);
  std::fill_n(result.allocate({count}), count, 0.0f);
}

void kernels::CountEach(Context&, const std::vector<ortx::AnyTensor>& tensors,
                        const std::vector<Output<int64_t>>& results) {
  for (size_t i = 0; i < results.size(); ++i) *results[i].allocate({}) = tensors.at(i).size();
}

struct kernels::Prefix::State {
  std::string prefix;
};

kernels::Prefix::Prefix(std::string_view prefix) : state(new State{std::string(prefix)}) {}

void kernels::Prefix::operator()(Context& context, Tensor<String> text,
                                 Output<String> result) const {
  const auto writer = result.allocate(text.shape());
  context.parallel_for(text.size(), 10, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) writer.set(i, ortx::concat(state->prefix, text[i]));
  });
}

void kernels::Measure(Context&, Tensor<String> text, Output<int64_t> lengths,
                      Output<int64_t> splits) {
  int64_t* length = lengths.allocate(text.shape());
  for (size_t i = 0; i < text.size(); ++i) length[i] = text[i].size();
  // Written even if it is not wanted, which the host must allow.
  const int64_t count = text.size() + 1;
  std::copy_n(text.offsets(), count, splits.allocate({count}));
}

void kernels::EchoAttributes(Context&, int64_t required, bool flag, ortx::Span<int64_t> ints,
                             ortx::Span<float> floats, std::optional<std::string_view> blob,
                             std::optional<Tensor<int32_t>> table, Output<double> result) {
  std::vector<double> all{static_cast<double>(required), static_cast<double>(flag)};
  for (int64_t value : ints) all.push_back(value);
  for (float value : floats) all.push_back(value);
  for (uint8_t byte : blob.value_or("")) all.push_back(byte);
  for (size_t i = 0; table && i < table->size(); ++i) all.push_back((*table)[i]);
  std::copy(all.begin(), all.end(), result.allocate({static_cast<int64_t>(all.size())}));
}

void kernels::Label(Context&, Tensor<String> labels, Tensor<float> weights,
                    ortx::OpaqueOutput<Labelled> result) {
  result.set({labels, weights});
}

void kernels::Unlabel(Context&, Labelled value, Output<String> labels, Output<float> weights) {
  const auto writer = labels.allocate(value.labels.shape());
  for (size_t i = 0; i < value.labels.size(); ++i) writer.set(i, value.labels[i]);
  std::copy(value.weights.begin(), value.weights.end(), weights.allocate(value.weights.shape()));
}

void kernels::Misbehave(Context& context, std::string_view how, Output<float> result) {
  if (how == "int") throw 7;
  if (how == "bytes") ortx::fail("quoting \xff and ", std::string_view("a\0b", 3));
  if (how == "parallel")
    context.parallel_for(64, 1, [](size_t, size_t) { ortx::fail("in a task"); });
  if (how == "twice") result.allocate({1}), result.allocate({1});
}
