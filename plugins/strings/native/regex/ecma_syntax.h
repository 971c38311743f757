// Translates an ECMAScript pattern, as C++ reads it, into PCRE2's syntax.
//
// Passing it on as it is would be wrong: to PCRE2, \h, \v, a++ and (*ACCEPT) mean something else.
#pragma once

#include <string>
#include <string_view>

namespace strings {

// `pattern` must be valid UTF-8. Throws ortx::Error with what is wrong with it.
std::string ecma_to_pcre2(std::string_view pattern);

}  // namespace strings
