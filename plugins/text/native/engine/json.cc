#include "json.h"

#include <ortx/error.h>
#include <yyjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "characters.h"

namespace text {
namespace {

double power_of_ten(int exponent) {
  static const std::vector<double> powers = [] {
    std::vector<double> all;
    for (int i = 0; i <= 308; ++i)
      all.push_back(std::strtod(ortx::concat("1e", i).c_str(), nullptr));
    return all;
  }();
  return powers[exponent];
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, const char* name)
    : document_(nullptr, yyjson_doc_free), name_(name) {
  if (starts_with(text, "\xEF\xBB\xBF")) text.remove_prefix(3);
  yyjson_read_err error;
  document_.reset(yyjson_read_opts(const_cast<char*>(text.data()), text.size(),
                                   YYJSON_READ_NUMBER_AS_RAW, nullptr, &error));
  if (!document_) {
    ortx::fail(name, " is not valid JSON: ", error.msg, " at byte ", error.pos,
               "; pass the file's whole contents, not its name");
  }
}

Json JsonDocument::root() const {
  return {yyjson_doc_get_root(document_.get()), "the top level", name_};
}

void Json::refuse(std::string_view expected) const {
  ortx::fail("in ", document_, ", ", name_, value_ ? " must be " : " is missing; it must be ",
             expected);
}

bool Json::is_null() const { return !value_ || yyjson_is_null(value_); }
bool Json::is_string() const { return yyjson_is_str(value_); }
bool Json::is_array() const { return yyjson_is_arr(value_); }
bool Json::is_object() const { return yyjson_is_obj(value_); }

Json Json::operator[](const char* key) const {
  if (!is_object()) refuse("an object");
  yyjson_val* last = nullptr;
  yyjson_obj_iter keys = yyjson_obj_iter_with(value_);
  while (yyjson_val* each = yyjson_obj_iter_next(&keys)) {
    if (yyjson_equals_str(each, key)) last = yyjson_obj_iter_get_val(each);
  }
  return {last, key, document_};
}

Json Json::operator[](size_t index) const {
  if (index >= yyjson_arr_size(value_)) refuse(ortx::concat("a list of ", index + 1, " or more"));
  return {yyjson_arr_get(value_, index), name_, document_};
}

size_t Json::size() const { return is_array() ? yyjson_arr_size(value_) : yyjson_obj_size(value_); }

void Json::for_each_item(const std::function<void(Json)>& visit) const {
  if (!is_array()) refuse("a list");
  yyjson_arr_iter items = yyjson_arr_iter_with(value_);
  while (yyjson_val* item = yyjson_arr_iter_next(&items)) visit({item, name_, document_});
}

void Json::for_each_field(const std::function<void(std::string_view, Json)>& visit) const {
  if (!is_object()) refuse("an object");
  yyjson_obj_iter keys = yyjson_obj_iter_with(value_);
  while (yyjson_val* key = yyjson_obj_iter_next(&keys)) {
    visit({yyjson_get_str(key), yyjson_get_len(key)},
          {yyjson_obj_iter_get_val(key), yyjson_get_str(key), document_});
  }
}

std::string_view Json::text() const {
  if (!is_string()) refuse("a string");
  return {yyjson_get_str(value_), yyjson_get_len(value_)};
}

bool Json::boolean() const {
  if (!yyjson_is_bool(value_)) refuse("true or false");
  return yyjson_get_bool(value_);
}

uint64_t Json::natural() const {
  uint64_t number = 0;
  if (const char* begin = yyjson_get_raw(value_)) {
    const char* end = begin + yyjson_get_len(value_);
    const auto [stop, error] = std::from_chars(begin, end, number);
    if (stop == end && error == std::errc()) return number;
  }
  refuse("a whole number, 0 or more");
}

// The digits that fit in 64 bits become a double, which is then scaled: two roundings.
double Json::real() const {
  if (!yyjson_is_raw(value_)) refuse("a number");
  const char* at = yyjson_get_raw(value_);
  const char* const end = at + yyjson_get_len(value_);
  const bool is_negative = *at == '-';
  uint64_t digits = 0;
  int64_t exponent = 0;
  bool in_fraction = false, is_full = false;
  for (at += is_negative; at < end && (*at | 0x20) != 'e'; ++at) {
    if (*at == '.') {
      in_fraction = true;
      continue;
    }
    is_full = is_full || digits > (UINT64_MAX - (*at - '0')) / 10;
    if (!is_full) digits = digits * 10 + (*at - '0');
    exponent += is_full - in_fraction;
  }
  if (at < end) exponent += std::clamp(std::strtol(at + 1, nullptr, 10), -1000L, 1000L);
  auto number = static_cast<double>(digits);
  for (; exponent < -308; exponent += 308) number /= 1e308;
  if (exponent <= 308) {
    const double scale = power_of_ten(static_cast<int>(std::abs(exponent)));
    number = exponent < 0 ? number / scale : number * scale;
  }
  if (number != 0 && (exponent > 308 || !std::isfinite(number))) refuse("a finite number");
  return is_negative ? -number : number;
}

}  // namespace text
