// StringMapping, StringToVector and VectorToString.
#include <algorithm>
#include <string>
#include <vector>

#include "code_points.h"
#include "copy_views.h"
#include "key_index.h"
#include "operators.h"
#include "table_text.h"

using namespace strings;

namespace {

size_t longest(const std::vector<std::string_view>& items) {
  size_t size = 0;
  for (std::string_view item : items) size = std::max(size, item.size());
  return size;
}

std::string_view vector_as_key(const int64_t* vectors, size_t row, size_t width) {
  return {reinterpret_cast<const char*>(vectors + row * width), width * sizeof(int64_t)};
}

std::vector<std::string_view> vectors_as_keys(const VectorEntries& entries) {
  std::vector<std::string_view> keys;
  for (size_t row = 0; row < entries.keys.size(); ++row) {
    keys.push_back(vector_as_key(entries.vectors.data(), row, entries.width));
  }
  return keys;
}

}  // namespace

struct kernels::StringMapping::State {
  explicit State(std::string_view map) : table(map) {}

  std::string table;
  Entries entries = read_entries(table);
  KeyIndex index{entries.keys};
  size_t longest_value = longest(entries.values);
};

kernels::StringMapping::StringMapping(std::string_view map) : state(std::make_shared<State>(map)) {}

void kernels::StringMapping::operator()(ortx::Context& context, Text text,
                                        ortx::Output<ortx::String> result) const {
  const std::vector<std::string_view>& values = state->entries.values;
  const size_t average = text.bytes().size() / std::max<size_t>(text.size(), 1);
  copy_views(context, result.allocate(text.shape()), text.size(), state->longest_value + average,
             [&](size_t i) {
               const size_t found = state->index.find(text[i]);
               return found < values.size() ? values[found] : text[i];
             });
}

struct kernels::StringToVector::State {
  State(std::string_view map, std::string_view unk) : table(map) {
    const std::vector<int64_t> unknown = read_vector(unk);
    if (unknown.size() != entries.width) {
      ortx::fail("unk has ", unknown.size(), " integers; it needs ", entries.width, ", as in map");
    }
    // After the last key's vector, which is where the index points for unknown keys.
    entries.vectors.insert(entries.vectors.end(), unknown.begin(), unknown.end());
  }

  std::string table;
  VectorEntries entries = read_vector_entries(table);
  KeyIndex index{entries.keys};
};

kernels::StringToVector::StringToVector(std::string_view map, std::string_view unk)
    : state(std::make_shared<State>(map, unk)) {}

void kernels::StringToVector::operator()(ortx::Context& context, Text text,
                                         ortx::Output<int64_t> result) const {
  const size_t width = state->entries.width;
  std::vector<int64_t> shape = text.shape().to_vector();
  shape.push_back(width);
  int64_t* vectors = result.allocate(shape);
  for_each_string(context, text, [&](size_t i, std::string_view item) {
    const int64_t* found = &state->entries.vectors[state->index.find(item) * width];
    std::copy_n(found, width, vectors + i * width);
  });
}

struct kernels::VectorToString::State {
  State(std::string_view map, std::string_view unk) : table(map), unknown(unk) {
    require_utf8("unk", unk);
    // After the last vector's string, which is where the index points for unknown vectors.
    entries.keys.push_back(unknown);
    longest_string = longest(entries.keys);
  }

  std::string table, unknown;
  VectorEntries entries = read_vector_entries(table);
  KeyIndex index{vectors_as_keys(entries)};
  size_t longest_string;
};

kernels::VectorToString::VectorToString(std::string_view map, std::string_view unk)
    : state(std::make_shared<State>(map, unk)) {}

void kernels::VectorToString::operator()(ortx::Context& context, ortx::Tensor<int64_t> vectors,
                                         ortx::Output<ortx::String> result) const {
  const size_t width = state->entries.width;
  ortx::Shape shape = vectors.shape();
  if (width != 1 || shape.size() > 1) {
    if (shape.empty() || shape.back() != static_cast<int64_t>(width)) {
      ortx::fail("vectors has shape ", shape, "; its last axis must have size ", width,
                 ", as in map");
    }
    shape = {shape.data(), shape.size() - 1};
  }
  copy_views(
      context, result.allocate(shape), vectors.size() / width, state->longest_string,
      [&](size_t i) {
        return state->entries.keys[state->index.find(vector_as_key(vectors.data(), i, width))];
      });
}
