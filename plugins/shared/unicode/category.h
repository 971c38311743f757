// Unicode's general categories.
#pragma once

#include <cstdint>

namespace ortx::unicode {

// clang-format off
enum class Category : uint8_t {
  Lu, Ll, Lt, Lm, Lo,
  Mn, Mc, Me,
  Nd, Nl, No,
  Pc, Pd, Ps, Pe, Pi, Pf, Po,
  Sm, Sc, Sk, So,
  Zs, Zl, Zp,
  Cc, Cf, Cs, Co, Cn,
};
// clang-format on

constexpr bool is_letter(Category c) { return c <= Category::Lo; }
constexpr bool is_mark(Category c) { return c >= Category::Mn && c <= Category::Me; }
constexpr bool is_number(Category c) { return c >= Category::Nd && c <= Category::No; }

}  // namespace ortx::unicode
