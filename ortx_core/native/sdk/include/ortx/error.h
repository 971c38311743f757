// How a kernel fails: it throws, and the exception becomes an error of that one run.
#pragma once

#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace ortx {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <typename Part>
void append_part(std::string& text, const Part& part) {
  if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
    text += std::to_string(part);
  } else if constexpr (std::is_assignable_v<std::string&, const Part&>) {
    text += part;
  } else {
    text += to_string(part);
  }
}

}  // namespace detail

// Joins strings, numbers and shapes.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (detail::append_part(text, parts), ...);
  return text;
}

// Give the cause and the remedy; the host adds the operator's name.
template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  std::string message;
  // The message travels as a C string, and may quote text that holds a NUL.
  for (char c : concat(parts...)) message += c ? std::string(1, c) : "\\0";
  throw Error(message);
}

// Runs `body` at a C boundary. Returns 0, or 1 after passing an exception's message to `report`.
template <typename Body, typename Report>
int catch_all(Body&& body, Report&& report) noexcept {
  try {
    body();
    return 0;
  } catch (const std::bad_alloc&) {
    report("out of memory; use a smaller input");
  } catch (const std::exception& error) {
    report(error.what());
  } catch (...) {
    report("an exception that is not a std::exception was thrown");
  }
  return 1;
}

}  // namespace ortx
