// A program's own operators, in one domain with the bundled plugins'.
#include <onnxruntime_lite_custom_op.h>
#include <ortx.h>
#include <ortx/utf8.h>

#include <cmath>
#include <memory>

#include "tensors.h"

using Ort::Custom::Tensor;

Ort::Status add(const Tensor<float>& x, const Tensor<float>& y, Tensor<float>& sum) {
  if (x.Shape() != y.Shape()) return {"CustomOpOne: give x and y one shape", ORT_INVALID_ARGUMENT};
  float* out = sum.Allocate(x.Shape());
  for (int64_t i = 0; i < x.NumberOfElement(); ++i) out[i] = x.Data()[i] + y.Data()[i];
  return Ort::Status(nullptr);
}

void round_to_int(const Tensor<float>& x, Tensor<int32_t>& rounded) {
  int32_t* out = rounded.Allocate(x.Shape());
  for (int64_t i = 0; i < x.NumberOfElement(); ++i) out[i] = std::lround(x.Data()[i]);
}

// Each string's code points are followed by this.
constexpr int32_t kEnd = -1;

void to_code_points(const Tensor<std::string>& text, Tensor<int32_t>& code_points) {
  std::vector<int32_t> all;
  for (const std::string& item : text.Data()) {
    for (char32_t code_point : ortx::utf8::to_code_points(item)) all.push_back(code_point);
    all.push_back(kEnd);
  }
  std::copy(all.begin(), all.end(), code_points.Allocate({static_cast<int64_t>(all.size())}));
}

void from_code_points(const Tensor<int32_t>& code_points, Tensor<std::string>& text) {
  std::vector<std::string> items;
  std::string item;
  for (int64_t i = 0; i < code_points.NumberOfElement(); ++i) {
    if (code_points.Data()[i] == kEnd) {
      items.push_back(std::exchange(item, {}));
    } else {
      ortx::utf8::append(item, code_points.Data()[i]);
    }
  }
  text.SetStringOutput(items, {static_cast<int64_t>(items.size())});
}

template <typename Function>
void add_operator(const char* name, Function function) {
  // Never freed: it must outlive every session.
  if (AddExternalCustomOp(
          Ort::Custom::CreateLiteCustomOp(name, "CPUExecutionProvider", function))) {
    throw std::runtime_error(std::string("can't add ") + name);
  }
}

Ort::Value ramp(float step) {
  const int64_t shape[] = {3, 5};
  Ort::Value tensor = Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(), shape, 2);
  for (int i = 0; i < 15; ++i) tensor.GetTensorMutableData<float>()[i] = i * step;
  return tensor;
}

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: own_operators BUNDLE/libortx.so MODEL\n";
    return 2;
  }
  add_operator("CustomOpOne", add);
  add_operator("CustomOpTwo", round_to_int);
  add_operator("ToCodePoints", to_code_points);
  add_operator("FromCodePoints", from_code_points);

  Ort::Env environment;
  Ort::SessionOptions options;
  options.RegisterCustomOpsLibrary(argv[1]);
  Ort::Session session(environment, argv[2], options);

  std::vector<Ort::Value> inputs;
  inputs.push_back(ramp(1.0f));
  inputs.push_back(ramp(0.12f));
  inputs.push_back(string_tensor({"test", "测试", "Test de", "🧐"}));
  print_outputs(session, run_all(session, inputs));
} catch (const std::exception& error) {
  std::cerr << "own_operators: " << error.what() << '\n';
  return 1;
}
