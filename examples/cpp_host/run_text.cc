// Runs a model that has one string input on the lines of standard input, with no Python.
#include <chrono>

#include "tensors.h"

int main(int argc, char** argv) try {
  const bool only_time = argc == 4 && std::string(argv[3]) == "--time";
  if (argc != 3 && !only_time) {
    std::cerr << "usage: run_text BUNDLE/libortx.so MODEL [--time] < lines.txt\n";
    return 2;
  }
  constexpr size_t kBatchSize = 256;
  Ort::Env environment;
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(2);
  options.RegisterCustomOpsLibrary(argv[1]);
  Ort::Session session(environment, argv[2], options);

  std::chrono::duration<double> elapsed{0};
  while (std::cin) {
    std::vector<std::string> lines;
    for (std::string line; lines.size() < kBatchSize && std::getline(std::cin, line);) {
      if (!line.empty() && line.back() == '\r') line.pop_back();
      if (line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);  // A byte-order mark.
      lines.push_back(line);
    }
    if (lines.empty()) break;
    const auto start = std::chrono::steady_clock::now();
    std::vector<Ort::Value> inputs;
    inputs.push_back(string_tensor(lines));
    const std::vector<Ort::Value> outputs = run_all(session, inputs);
    elapsed += std::chrono::steady_clock::now() - start;
    if (!only_time) print_outputs(session, outputs);
  }
  if (only_time) std::cout << elapsed.count() << '\n';
} catch (const std::exception& error) {
  std::cerr << "run_text: " << error.what() << '\n';
  return 1;
}
