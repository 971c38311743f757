#include "ecma_matcher.h"

#include <ortx/error.h>
#include <ortx/utf8.h>

#include "code_points.h"
#include "ecma_syntax.h"

namespace strings {
namespace {

ortx::regex::Regex compile(std::string_view pattern, const char* name, bool ignore_case) {
  require_utf8(name, pattern);
  try {
    return ortx::regex::Regex(ecma_to_pcre2(pattern), ignore_case);
  } catch (const ortx::Error& error) {
    ortx::fail(name, " is not valid in ECMAScript's syntax: ", error.what());
  }
}

}  // namespace

EcmaMatcher::EcmaMatcher(std::string_view pattern, const char* name, bool ignore_case)
    : regex_(compile(pattern, name, ignore_case)) {}

bool EcmaMatcher::find_after(std::string_view text, Range last) {
  if (last.size() > 0) return matcher_.find(last.end);
  if (last.end == text.size()) return false;
  return matcher_.find_nonempty_at(last.end) ||
         matcher_.find(last.end + ortx::utf8::decode(text, last.end).size);
}

}  // namespace strings
