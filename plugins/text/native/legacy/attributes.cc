#include "attributes.h"

#include <ortx/error.h>

#include <algorithm>
#include <charconv>

#include "engine/characters.h"
#include "engine/tokenizer_json.h"

namespace legacy {
namespace {

// Each line keeps its line break.
Lines split_lines(const char* name, std::string_view content) {
  if (text::starts_with(checked(name, content), "\xEF\xBB\xBF")) content.remove_prefix(3);
  Lines lines;
  while (!content.empty()) {
    lines.push_back(content.substr(0, std::min(content.find('\n'), content.size()) + 1));
    content.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace

std::string_view checked(const char* name, std::string_view attribute) {
  if (!ortx::utf8::is_valid(attribute)) ortx::fail(name, " is not valid UTF-8; save it as UTF-8");
  return attribute;
}

Lines lines_of(const char* name, std::string_view attribute) {
  Lines lines = split_lines(name, attribute);
  const bool is_crlf = std::all_of(lines.begin(), lines.end(), [](std::string_view line) {
    return line.back() != '\n' || text::ends_with(line, "\r\n");
  });
  for (std::string_view& line : lines) {
    if (line.back() == '\n') line.remove_suffix(is_crlf ? 2 : 1);
  }
  return lines;
}

Lines filled_lines_of(const char* name, std::string_view attribute) {
  Lines lines;
  for (const std::string_view line : split_lines(name, attribute)) {
    const size_t last = line.find_last_not_of("\r\n");
    if (last != line.npos) lines.push_back(line.substr(0, last + 1));
  }
  return lines;
}

uint32_t parse_number(const char* name, std::string_view digits, uint32_t limit) {
  uint32_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  if (error != std::errc() || stop != end || digits.size() > 9 || number >= limit) {
    ortx::fail(name, " has '", digits, "' where a number below ", limit, " belongs");
  }
  return number;
}

text::Vocabulary json_vocabulary(std::string_view attribute) {
  const text::JsonDocument document(attribute, "vocab");
  if (!document.root().is_object()) ortx::fail("vocab must be a JSON object");
  text::Vocabulary vocabulary;
  text::read_vocabulary(document.root(), vocabulary);
  return vocabulary;
}

Lines bert_tokens(std::string_view vocab_file, const Lines& special_tokens) {
  Lines tokens = filled_lines_of("vocab_file", vocab_file);
  for (const std::string_view token : special_tokens) {
    if (std::find(tokens.begin(), tokens.end(), token) != tokens.end()) continue;
    ortx::fail("vocab_file lacks the special token '", token,
               "'; it must hold the vocabulary itself, one token a line, and not a file's name");
  }
  return tokens;
}

}  // namespace legacy
