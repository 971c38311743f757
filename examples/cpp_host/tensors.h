// Makes string tensors, and prints tensors.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <iostream>
#include <string>
#include <vector>

inline Ort::Value string_tensor(const std::vector<std::string>& lines) {
  const int64_t count = lines.size();
  Ort::Value tensor = Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), &count, 1,
                                               ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING);
  for (size_t i = 0; i < lines.size(); ++i) tensor.FillStringTensorElement(lines[i].c_str(), i);
  return tensor;
}

// One line: the name, then the elements, each after a tab.
inline void print_tensor(const std::string& name, const Ort::Value& tensor) {
  const auto info = tensor.GetTensorTypeAndShapeInfo();
  std::cout << name;
  for (size_t i = 0; i < info.GetElementCount(); ++i) {
    std::cout << '\t';
    switch (info.GetElementType()) {
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING:
        std::cout << tensor.GetStringTensorElement(i);
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT:
        std::cout << tensor.GetTensorData<float>()[i];
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32:
        std::cout << tensor.GetTensorData<int32_t>()[i];
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64:
        std::cout << tensor.GetTensorData<int64_t>()[i];
        break;
      default:
        throw std::runtime_error(name + " has a type that this example does not print");
    }
  }
  std::cout << '\n';
}

// Runs a session for all its outputs. `inputs` are in the model's order.
inline std::vector<Ort::Value> run_all(Ort::Session& session,
                                       const std::vector<Ort::Value>& inputs) {
  const auto c_strings = [](const std::vector<std::string>& names) {
    std::vector<const char*> pointers;
    for (const std::string& name : names) pointers.push_back(name.c_str());
    return pointers;
  };
  const auto input_names = session.GetInputNames(), output_names = session.GetOutputNames();
  if (input_names.size() != inputs.size()) throw std::runtime_error("the model has other inputs");
  return session.Run({}, c_strings(input_names).data(), inputs.data(), inputs.size(),
                     c_strings(output_names).data(), output_names.size());
}

inline void print_outputs(const Ort::Session& session, const std::vector<Ort::Value>& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) print_tensor(session.GetOutputNames()[i], outputs[i]);
}
