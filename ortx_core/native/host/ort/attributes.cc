#include "ort/attributes.h"

#include "ortx/error.h"

namespace ortx::host::ort {
namespace {

// The C API can't list attributes or tell their kind; it only answers or refuses each question.
class AttributeReader {
 public:
  AttributeReader(const Api& api, const KernelInfo* info, const char* name, TensorView& view)
      : api_(api), info_(info), name_(name), view_(view) {}

  // Returns the kind that the node has, or 0. Lists come last: asked for a list, some versions of
  // ONNX Runtime give an empty one for an attribute of any other kind.
  int32_t read() {
    if (read_scalar(api_.KernelInfoGetAttribute_int64, ORTXP_INT64)) return ORTXP_ATTRIBUTE_INT;
    if (read_scalar(api_.KernelInfoGetAttribute_float, ORTXP_FLOAT)) return ORTXP_ATTRIBUTE_FLOAT;
    if (read_string()) return ORTXP_ATTRIBUTE_STRING;
    if (read_tensor()) return ORTXP_ATTRIBUTE_TENSOR;
    const bool has_ints = read_list(api_.KernelInfoGetAttributeArray_int64, ORTXP_INT64);
    if (has_ints && view_.get()->count > 0) return ORTXP_ATTRIBUTE_INTS;
    if (read_list(api_.KernelInfoGetAttributeArray_float, ORTXP_FLOAT)) {
      return ORTXP_ATTRIBUTE_FLOATS;
    }
    return has_ints ? ORTXP_ATTRIBUTE_INTS : 0;
  }

 private:
  template <typename T>
  bool read_scalar(Status* (*get)(const KernelInfo*, const char*, T*), int32_t dtype) {
    T value;
    if (!api_.succeeded(get(info_, name_, &value))) return false;
    view_.copy_numbers(dtype, 0, &value, 1);
    return true;
  }

  template <typename T>
  bool read_list(Status* (*get)(const KernelInfo*, const char*, T*, size_t*), int32_t dtype) {
    size_t count = 0;
    if (!api_.succeeded(get(info_, name_, nullptr, &count))) return false;
    std::vector<T> values(count);
    if (count > 0) api_.check(get(info_, name_, values.data(), &count));
    view_.copy_numbers(dtype, 1, values.data(), count);
    return true;
  }

  bool read_string() {
    const auto get = api_.KernelInfoGetAttribute_string;
    size_t size = 0;  // Counts a NUL after the text, which lands in the view's padding.
    if (!api_.succeeded(get(info_, name_, nullptr, &size))) return false;
    api_.check(get(info_, name_, view_.make_string(size - 1), &size));
    return true;
  }

  bool read_tensor() {
    Allocator* allocator;
    Value* value;
    api_.check(api_.GetAllocatorWithDefaultOptions(&allocator));
    if (!api_.succeeded(api_.KernelInfoGetAttribute_tensor(info_, name_, allocator, &value))) {
      return false;
    }
    const std::unique_ptr<Value, void (*)(Value*)> owner(value, api_.ReleaseValue);
    view_.view(api_, value);
    view_.detach();
    return true;
  }

  const Api& api_;
  const KernelInfo* info_;
  const char* name_;
  TensorView& view_;
};

const char* describe(int32_t kind) {
  switch (kind) {
    case ORTXP_ATTRIBUTE_FLOAT:
      return "a float";
    case ORTXP_ATTRIBUTE_INT:
      return "an int";
    case ORTXP_ATTRIBUTE_STRING:
      return "a string";
    case ORTXP_ATTRIBUTE_FLOATS:
      return "a list of floats";
    case ORTXP_ATTRIBUTE_INTS:
      return "a list of ints";
    default:
      return "a tensor";
  }
}

// Accepts what people write for the declared kind: 2 for 2.0, and an empty list of either kind.
void conform(TensorView& view, int32_t found, const Attribute& declared) {
  const ortxp_tensor& value = *view.get();
  if ((found == ORTXP_ATTRIBUTE_INT && declared.kind == ORTXP_ATTRIBUTE_FLOAT) ||
      (found == ORTXP_ATTRIBUTE_INTS && declared.kind == ORTXP_ATTRIBUTE_FLOATS)) {
    const Tensor<int64_t> ints(value);
    const std::vector<float> floats(ints.begin(), ints.end());
    view.copy_numbers(ORTXP_FLOAT, value.rank, floats.data(), floats.size());
  } else if (found == ORTXP_ATTRIBUTE_FLOATS && declared.kind == ORTXP_ATTRIBUTE_INTS &&
             value.count == 0) {
    view.copy_numbers(ORTXP_INT64, 1, nullptr, 0);
  } else if (found != declared.kind) {
    // ONNX Runtime gives an empty list for a list of strings too.
    const bool is_empty_list = found == ORTXP_ATTRIBUTE_FLOATS && value.count == 0;
    fail("attribute '", declared.name, "' is ", is_empty_list ? "a list" : describe(found),
         "; make it ", describe(declared.kind));
  } else if (found == ORTXP_ATTRIBUTE_TENSOR &&
             (declared.dtype == ORTXP_ANY ? !is_supported(value.dtype)
                                          : declared.dtype != value.dtype)) {
    fail("attribute '", declared.name, "' has the ONNX element type ", value.dtype,
         "; give it the one that `ortx ops` shows");
  }
}

}  // namespace

std::vector<TensorView> read_attributes(const Api& api, const KernelInfo* info,
                                        const std::vector<Attribute>& declared) {
  std::vector<TensorView> views(declared.size());
  for (size_t i = 0; i < declared.size(); ++i) {
    const Attribute& attribute = declared[i];
    if (const int32_t found = AttributeReader(api, info, attribute.name.c_str(), views[i]).read()) {
      conform(views[i], found, attribute);
    } else if (!(attribute.flags & ORTXP_OPTIONAL)) {
      fail("attribute '", attribute.name, "' is required; set it on the node to ",
           describe(attribute.kind));
    }
  }
  return views;
}

}  // namespace ortx::host::ort
