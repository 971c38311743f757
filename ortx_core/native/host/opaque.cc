#include "opaque.h"

#include <algorithm>
#include <cstring>

#include "ortx/error.h"

namespace ortx::host {
namespace {

constexpr std::string_view kMagic = "ORTXOPQ1";
constexpr size_t kWord = 8;
constexpr size_t kHeadBytes = 2 * kWord;
constexpr uint64_t kMaxRank = 64;

size_t round_up(size_t bytes) { return (bytes + kWord - 1) / kWord * kWord; }

std::string tag_of(const OpaqueType& type) { return concat(type.domain, ',', type.name); }

// Calls put(data, size, reserved) for each part of the body; zeros fill what is reserved.
template <typename Put>
void lay_out(const OpaqueType& type, const ortxp_tensor* fields, Put put) {
  const auto put_bytes = [&](const void* data, size_t size) { put(data, size, round_up(size)); };
  const auto put_word = [&](uint64_t word) { put_bytes(&word, kWord); };
  const std::string tag = tag_of(type);
  put_word(tag.size());
  put_bytes(tag.data(), tag.size());
  put_word(type.fields.size());
  for (size_t i = 0; i < type.fields.size(); ++i) {
    const ortxp_tensor& field = fields[i];
    const int32_t dtype = type.fields[i].dtype;
    put_word(dtype);
    put_word(field.rank);
    put_bytes(field.shape, field.rank * kWord);
    if (dtype == ORTXP_STRING) {
      const size_t bytes = field.offsets[field.count];
      put_bytes(field.offsets, (field.count + 1) * kWord);
      put(field.data, bytes, round_up(bytes) + ORTXP_STRING_PADDING);
    } else {
      put_bytes(field.data, field.count * element_size(dtype));
    }
  }
}

[[noreturn]] void fail_damaged() {
  fail("its payload is damaged; pass opaque values on unchanged");
}

class Reader {
 public:
  explicit Reader(std::string_view rest) : rest_(rest) {}

  template <typename T>
  const T* take(uint64_t count, size_t item_size = sizeof(T)) {
    if (count > rest_.size() / item_size) fail_damaged();
    const T* items = reinterpret_cast<const T*>(rest_.data());
    rest_.remove_prefix(round_up(count * item_size));
    return items;
  }
  uint64_t word() { return *take<uint64_t>(1); }
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;  // A whole number of words.
};

ortxp_tensor read_field(Reader& reader, const Field& declared) {
  if (reader.word() != static_cast<uint64_t>(declared.dtype)) {
    fail("its field '", declared.name, "' has another dtype; declare the type in one place only");
  }
  ortxp_tensor field{declared.dtype, reader.word(), nullptr, 1, nullptr, nullptr, nullptr};
  if (field.rank > kMaxRank) fail_damaged();
  field.shape = reader.take<int64_t>(field.rank);
  for (size_t axis = 0; axis < field.rank; ++axis) {
    const int64_t size = field.shape[axis];
    if (size < 0 || __builtin_mul_overflow(field.count, size, &field.count)) fail_damaged();
  }
  if (declared.dtype != ORTXP_STRING) {
    field.data = reader.take<char>(field.count, element_size(declared.dtype));
    return field;
  }
  field.offsets = reader.take<size_t>(field.count);
  const size_t bytes = reader.word();
  if (field.offsets[0] != 0 || !std::is_sorted(field.offsets, field.offsets + field.count + 1)) {
    fail_damaged();
  }
  field.data = reader.take<char>(bytes);
  reader.take<char>(ORTXP_STRING_PADDING);
  return field;
}

}  // namespace

uint64_t payload_checksum(std::string_view body) {
  // Every step can be undone, so a change to any one word changes the sum. Four independent lanes
  // keep the multiplier busy.
  const auto mix = [](uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15;
    return sum ^ sum >> 32;
  };
  const auto word_at = [&](size_t i) {
    uint64_t word;
    std::memcpy(&word, body.data() + i * kWord, kWord);
    return word;
  };
  uint64_t a = 1, b = 2, c = 3, d = 4;
  const size_t words = body.size() / kWord;
  size_t i = 0;
  for (; i + 4 <= words; i += 4) {
    a = mix(a, word_at(i));
    b = mix(b, word_at(i + 1));
    c = mix(c, word_at(i + 2));
    d = mix(d, word_at(i + 3));
  }
  uint64_t sum = mix(mix(mix(mix(words, a), b), c), d);
  for (; i < words; ++i) sum = mix(sum, word_at(i));
  return sum;
}

size_t encoded_size(const OpaqueType& type, const ortxp_tensor* fields) {
  size_t total = kHeadBytes;
  lay_out(type, fields, [&](const void*, size_t, size_t reserved) { total += reserved; });
  return total;
}

void encode(const OpaqueType& type, const ortxp_tensor* fields, char* payload) {
  char* const body = payload + kHeadBytes;
  char* end = body;
  lay_out(type, fields, [&](const void* data, size_t size, size_t reserved) {
    std::fill_n(std::copy_n(static_cast<const char*>(data), size, end), reserved - size, 0);
    end += reserved;
  });
  const uint64_t checksum = payload_checksum({body, static_cast<size_t>(end - body)});
  std::memcpy(payload, kMagic.data(), kWord);
  std::memcpy(payload + kWord, &checksum, kWord);
}

std::vector<ortxp_tensor> decode(const OpaqueType& type, std::string_view payload) {
  const std::string expected = tag_of(type);
  if (payload.substr(0, kWord) != kMagic) {
    fail("it is a plain tensor, not opaque(", expected, "); wire it to an operator that makes one");
  }
  if (payload.size() % kWord != 0) fail_damaged();
  Reader reader(payload.substr(kWord));
  const uint64_t checksum = reader.word();
  if (checksum != payload_checksum(payload.substr(kHeadBytes))) fail_damaged();
  const uint64_t tag_size = reader.word();
  const std::string_view tag(reader.take<char>(tag_size), tag_size);
  if (tag != expected) {
    fail("it is opaque(", tag, "), not opaque(", expected, "); wire it to a value of that type");
  }
  if (reader.word() != type.fields.size()) {
    fail("it has other fields than opaque(", expected, ") has here; declare the type in one place");
  }
  std::vector<ortxp_tensor> fields;
  for (const Field& declared : type.fields) fields.push_back(read_field(reader, declared));
  if (!reader.at_end()) fail_damaged();
  return fields;
}

}  // namespace ortx::host
