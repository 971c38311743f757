#include "oniguruma_classes.h"

#include <ortx/error.h>

#include "regex.h"

namespace ortx::regex {
namespace {

struct PosixClass {
  std::string_view name, members;
  bool negated = false;
};

constexpr PosixClass kPosixClasses[] = {
    {"alnum", R"(\p{Alphabetic}\p{Nd})"},
    {"alpha", R"(\p{Alphabetic})"},
    {"ascii", R"(\x00-\x7F)"},
    {"blank", R"(\t\p{Zs})"},
    {"cntrl", R"(\p{Cc})"},
    {"digit", R"(\p{Nd})"},
    {"graph", R"(\p{Z}\p{Cc}\p{Cn})", true},
    {"lower", R"(\p{Lowercase})"},
    {"print", R"(\p{Zl}\p{Zp}\p{Cc}\p{Cn})", true},
    {"punct", R"(\p{P}\p{S})"},
    {"space", R"(\p{White_Space})"},
    {"upper", R"(\p{Uppercase})"},
    {"word", R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc})"},
    {"xdigit", "0-9A-Fa-f"},
};

// PCRE2 knows the general categories only by their short names.
constexpr std::string_view kCategoryNames =
    " letter=L casedletter=Lc uppercaseletter=Lu lowercaseletter=Ll titlecaseletter=Lt"
    " modifierletter=Lm otherletter=Lo mark=M combiningmark=M nonspacingmark=Mn spacingmark=Mc"
    " enclosingmark=Me number=N decimalnumber=Nd letternumber=Nl othernumber=No punct=P"
    " punctuation=P connectorpunctuation=Pc dashpunctuation=Pd openpunctuation=Ps"
    " closepunctuation=Pe initialpunctuation=Pi finalpunctuation=Pf otherpunctuation=Po symbol=S"
    " mathsymbol=Sm currencysymbol=Sc modifiersymbol=Sk othersymbol=So separator=Z"
    " spaceseparator=Zs lineseparator=Zl paragraphseparator=Zp other=C control=Cc format=Cf"
    " privateuse=Co unassigned=Cn ";

bool is_known_to_pcre2(const std::string& property) {
  try {
    Regex{property};
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<NamedClass> posix_class(std::string_view name) {
  for (const PosixClass& entry : kPosixClasses) {
    if (entry.name == name) return NamedClass{std::string(entry.members), entry.negated};
  }
  return std::nullopt;
}

std::optional<NamedClass> property_class(std::string_view name) {
  if (const size_t at = kCategoryNames.find(concat(" ", name, "=")); at != std::string::npos) {
    const std::string_view rest = kCategoryNames.substr(at + name.size() + 2);
    return NamedClass{concat("\\p{", rest.substr(0, rest.find(' ')), "}")};
  }
  if (auto posix = posix_class(name)) return posix;
  if (name == "assigned") return NamedClass{"\\P{Cn}"};
  if (name == "incb") return std::nullopt;  // The engines disagree on it.
  // Without sc=, PCRE2 would take a script's name for its Script_Extensions.
  for (const char* prefix : {"\\p{sc=", "\\p{"}) {
    const std::string property = concat(prefix, name, "}");
    if (is_known_to_pcre2(property)) return NamedClass{property};
  }
  return std::nullopt;
}

}  // namespace ortx::regex
