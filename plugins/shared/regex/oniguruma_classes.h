// Oniguruma's named sets of characters, in PCRE2's syntax. Both engines have Unicode 16.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ortx::regex {

struct NamedClass {
  std::string members;  // What goes between [ and ].
  bool negated = false;
};

// [:name:]. The shorthands are "word", "space", "digit" and "xdigit".
std::optional<NamedClass> posix_class(std::string_view name);

// \p{name}, with the name in lower case and without spaces, hyphens and underscores.
std::optional<NamedClass> property_class(std::string_view name);

// Outside brackets, Oniguruma looks Latin-1 up in a table where these are word characters too.
inline constexpr std::string_view kLatin1WordExtras = R"(\xB2\xB3\xB9\xBC-\xBE)";

}  // namespace ortx::regex
