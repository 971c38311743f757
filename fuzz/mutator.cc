// Changes one field at a time, or one value of its JSON. Left to itself libFuzzer would spend most
// runs on broken syntax, and hardly touch a short text that follows a long vocabulary.
#include <cstdint>
#include <random>
#include <string>

#include "fields.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

// What a change of single bytes seldom arrives at.
constexpr std::string_view kNumbers[] = {
    "0",          "1",          "-1",         "2",     "255",         "256",
    "65535",      "65536",      "128",        "1e38",  "-1e38",       "2147483647",
    "2147483648", "4294967295", "4294967296", "1e-40", "-2147483648", "9223372036854775807",
    "nan",        "inf",        "-inf",       "0.5",   "16777216",    "-9223372036854775808"};
constexpr std::string_view kJsonValues[] = {"\"\"", "null", "true", "false", "[]", "{}"};

// Strings with their quotes, numbers and words.
std::vector<std::string_view> scalars_of(std::string_view text) {
  std::vector<std::string_view> scalars;
  constexpr std::string_view kPunctuation = "{}[],: \n";
  for (size_t at = 0; (at = text.find_first_not_of(kPunctuation, at)) != text.npos;) {
    size_t end = at + 1;
    if (text[at] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      end = text.find_first_of(kPunctuation, at);
    }
    at += scalars.emplace_back(text.substr(at, end - at)).size();
  }
  return scalars;
}

std::string mutated(std::string_view part) {
  std::string bytes(part);
  bytes.resize(part.size() + 64);
  auto* data = reinterpret_cast<uint8_t*>(bytes.data());
  bytes.resize(LLVMFuzzerMutate(data, part.size(), bytes.size()));
  return bytes;
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::mt19937 random(seed);
  const auto one_in = [&](unsigned n) { return random() % n == 0; };
  const auto pick = [&](const auto& items) { return items[random() % std::size(items)]; };

  const std::string_view whole(reinterpret_cast<char*>(data), size);
  const auto parts = fuzz::split(whole, fuzz::kFieldStart);
  if (parts.size() < 2 || one_in(16)) return LLVMFuzzerMutate(data, size, max_size);
  // The longer of two, so that flags get less attention than texts.
  const fuzz::Field one(pick(parts)), other(pick(parts));
  const fuzz::Field& field = one.value.size() > other.value.size() ? one : other;

  std::string_view old = field.value;
  std::string fresh;
  const auto scalars = scalars_of(old);
  if (one_in(12)) {
    old =
        field.shape.empty() || (one_in(2) && !field.repeats.empty()) ? field.repeats : field.shape;
    fresh = mutated(old);
  } else if (scalars.empty() || one_in(old[0] == '{' ? 8 : 2)) {
    fresh = mutated(old);
  } else if (old = pick(scalars); one_in(3)) {
    fresh = one_in(4) ? pick(kJsonValues) : pick(scalars);
  } else if (old.size() > 1 && old[0] == '"') {
    fresh = mutated(old = old.substr(1, old.size() - 2));
  } else {
    fresh = old.find_first_not_of("-.0123456789") == old.npos ? std::string(pick(kNumbers))
                                                              : mutated(old);
  }
  return std::string(whole)
      .replace(old.data() - whole.data(), old.size(), fresh)
      .copy(reinterpret_cast<char*>(data), max_size);
}
