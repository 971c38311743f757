#include "table_text.h"

#include <ortx/error.h>

#include <algorithm>
#include <charconv>

#include "code_points.h"

namespace strings {
namespace {

using Views = std::vector<std::string_view>;

Views split(std::string_view text, char separator) {
  Views fields;
  for (size_t end; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1)) {
    fields.push_back(text.substr(0, end));
  }
  fields.push_back(text);
  return fields;
}

Views without_empty(Views fields) {
  fields.erase(std::remove(fields.begin(), fields.end(), ""), fields.end());
  return fields;
}

bool is_blank(std::string_view line) {
  return line.find_first_not_of(' ') == line.npos || line.find_first_not_of('\t') == line.npos;
}

std::string_view excerpt(std::string_view text) {
  return text.substr(0, skip_code_points(text, 0, 60));
}

}  // namespace

Entries read_entries(std::string_view table) {
  require_utf8("map", table);
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (table.substr(0, kByteOrderMark.size()) == kByteOrderMark) {
    table.remove_prefix(kByteOrderMark.size());
  }
  Entries entries;
  size_t number = 0;
  for (std::string_view line : split(table, '\n')) {
    ++number;
    if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
    if (is_blank(line)) continue;
    Views fields = split(line, '\t');
    // onnxruntime-extensions takes a run of tabs for one, so models hold such lines.
    if (fields.size() > 2) fields = without_empty(fields);
    if (fields.size() != 2) ortx::fail("line ", number, " of map must be a key, a tab and a value");
    entries.keys.push_back(fields[0]);
    entries.values.push_back(fields[1]);
  }
  return entries;
}

std::vector<int64_t> read_vector(std::string_view text) {
  std::vector<int64_t> vector;
  for (std::string_view word : without_empty(split(text, ' '))) {
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, vector.emplace_back());
    if (error != std::errc() || stop != end) {
      ortx::fail('"', excerpt(word), "\" is not a 64-bit integer");
    }
  }
  return vector;
}

VectorEntries read_vector_entries(std::string_view table) {
  const Entries entries = read_entries(table);
  VectorEntries read{entries.keys, {}, 0};
  if (!entries.values.empty()) read.width = read_vector(entries.values[0]).size();
  if (read.width == 0) {
    ortx::fail("map must start with a line of a key, a tab and at least one integer");
  }
  for (size_t i = 0; i < entries.keys.size(); ++i) {
    const std::vector<int64_t> vector = read_vector(entries.values[i]);
    if (vector.size() != read.width) {
      ortx::fail("map gives \"", excerpt(entries.keys[i]), "\" ", vector.size(),
                 " integers, but its first key ", read.width, "; all vectors must have one length");
    }
    read.vectors.insert(read.vectors.end(), vector.begin(), vector.end());
  }
  return read;
}

}  // namespace strings
