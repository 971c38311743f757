// The text form of one call of an operator; docs/fuzzing.md describes it.
#pragma once

#include <string_view>
#include <vector>

namespace fuzz {

inline constexpr std::string_view kFieldStart = "\n@";

inline std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t end; (end = text.find(separator)) != text.npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

// name[shape]*repeats=value
struct Field {
  explicit Field(std::string_view text) : name(text) {
    value = cut('=');
    repeats = cut('*');
    shape = cut('[');
  }

  std::string_view name, shape, repeats, value;

 private:
  std::string_view cut(char mark) {
    const size_t at = name.find(mark);
    if (at == name.npos) return name.substr(name.size());
    const std::string_view rest = name.substr(at + 1);
    name = name.substr(0, at);
    return rest;
  }
};

}  // namespace fuzz
