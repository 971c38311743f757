// StringLength, StringStrip and StringSubstring.
#include <unordered_map>
#include <vector>

#include "broadcasting.h"
#include "code_points.h"
#include "copy_views.h"
#include "operators.h"

using namespace strings;

namespace {

bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Finds code points in a long string without reading it from its start each time.
class CodePointIndex {
 public:
  static constexpr size_t kStep = 64;
  static constexpr size_t kWorthwhileBytes = 8 * kStep;

  explicit CodePointIndex(std::string_view text) : text_(text), count_(count_code_points(text)) {
    for (size_t at = 0; at < text.size(); at = skip_code_points(text, at, kStep)) {
      positions_.push_back(at);
    }
  }

  size_t count() const { return count_; }
  size_t position(size_t index) const {
    if (index >= count_) return text_.size();
    return skip_code_points(text_, positions_[index / kStep], index % kStep);
  }

 private:
  std::string_view text_;
  size_t count_;
  std::vector<size_t> positions_;
};

// `index` is optional.
std::string_view substring(std::string_view text, const CodePointIndex* index, int64_t start,
                           int64_t length) {
  if (start < 0) {
    start += static_cast<int64_t>(index ? index->count() : count_code_points(text));
  }
  const size_t first = std::max<int64_t>(start, 0);
  const size_t begin = index ? index->position(first) : skip_code_points(text, 0, first);
  if (length < 0) return text.substr(begin);
  const size_t end =
      index ? index->position(first + length) : skip_code_points(text, begin, length);
  return text.substr(begin, end - begin);
}

}  // namespace

void kernels::StringLength(ortx::Context& context, Text text, ortx::Output<int64_t> result) {
  int64_t* lengths = result.allocate(text.shape());
  context.parallel_for(text.size(), 4 * grain_for(text), [&](size_t begin, size_t end) {
    const auto count = all_valid_utf8(text, begin, end) ? count_in_valid_utf8 : count_code_points;
    for (size_t i = begin; i < end; ++i) lengths[i] = count(text[i]);
  });
}

void kernels::StringStrip(ortx::Context& context, Text text, ortx::Output<ortx::String> result) {
  const ortx::StringWriter writer = result.allocate(text.shape());
  for_each_string(context, text, [&](size_t i, std::string_view item) {
    while (!item.empty() && is_ascii_space(item.front())) item.remove_prefix(1);
    while (!item.empty() && is_ascii_space(item.back())) item.remove_suffix(1);
    writer.set(i, item);
  });
}

void kernels::StringSubstring(ortx::Context& context, Text text, ortx::Tensor<int64_t> start,
                              ortx::Tensor<int64_t> length, ortx::Output<ortx::String> result) {
  const bool one_length = length.size() == 1 && length.rank() <= 1;
  if (!one_length && length.shape() != start.shape()) {
    ortx::fail("length has shape ", length.shape(), "; pass one value, or the shape of start, ",
               start.shape());
  }
  const ortx::Broadcast broadcast(text.shape(), start.shape());
  const ortx::StringWriter writer = result.allocate(broadcast.shape());

  size_t longest = 0;
  std::unordered_map<size_t, CodePointIndex> indexes;
  const bool reuses_text = broadcast.size() > text.size();
  for (size_t i = 0; i < text.size(); ++i) {
    longest = std::max(longest, text[i].size());
    if (reuses_text && text[i].size() > CodePointIndex::kWorthwhileBytes) {
      indexes.emplace(i, text[i]);
    }
  }
  copy_views(context, writer, broadcast.size(), longest, [&](size_t i) {
    const auto [t, s] = broadcast.sources(i);
    const auto found = indexes.find(t);
    return substring(text[t], found == indexes.end() ? nullptr : &found->second, start[s],
                     length[one_length ? 0 : s]);
  });
}
