// Typed reading of a JSON document, with errors that name the field.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct yyjson_doc;
struct yyjson_val;

namespace text {

// A value, valid while its document lives. An absent field is null.
class Json {
 public:
  bool is_null() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;

  Json operator[](const char* key) const;  // Of a key that is repeated, the last counts.
  Json operator[](size_t index) const;
  Json operator[](int index) const { return (*this)[static_cast<size_t>(index)]; }
  bool has(const char* key) const { return !(*this)[key].is_null(); }
  size_t size() const;  // Of an array or an object.
  void for_each_item(const std::function<void(Json)>& visit) const;
  void for_each_field(const std::function<void(std::string_view, Json)>& visit) const;

  // Each throws for another type.
  std::string_view text() const;
  std::string string() const { return std::string(text()); }
  bool boolean() const;
  uint64_t natural() const;
  // Rounded as Rust's serde_json does it, since the last bit decides ties between Unigram's paths.
  double real() const;

  bool boolean_or(bool otherwise) const { return is_null() ? otherwise : boolean(); }
  std::string string_or(const char* otherwise) const { return is_null() ? otherwise : string(); }

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  friend class JsonDocument;
  Json(yyjson_val* value, const char* name, const char* document)
      : value_(value), name_(name), document_(document) {}

  yyjson_val* value_;
  const char* name_;  // Of the nearest field.
  const char* document_;
};

class JsonDocument {
 public:
  // `name`, a literal, is what errors call the document. A byte order mark is skipped.
  JsonDocument(std::string_view text, const char* name);

  Json root() const;

 private:
  std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> document_;
  const char* name_;
};

}  // namespace text
