// StringRegexExtract.
#include <optional>
#include <vector>

#include "batches.h"
#include "operators.h"

using namespace strings;

struct kernels::StringRegexExtract::State {
  explicit State(std::optional<int64_t> chosen) : group(chosen) {}

  std::optional<int64_t> group;
  Re2Patterns patterns{"pattern"};
};

kernels::StringRegexExtract::StringRegexExtract(std::optional<int64_t> group)
    : state(std::make_shared<State>(group)) {}

void kernels::StringRegexExtract::operator()(ortx::Context& context, Text text,
                                             std::string_view pattern,
                                             ortx::Output<ortx::String> values,
                                             ortx::Output<bool> matched) const {
  const int64_t last_group = state->patterns.borrow(pattern)->group_count();
  const int64_t group = state->group.value_or(last_group > 0 ? 1 : 0);
  if (group < 0 || group > last_group) {
    ortx::fail("group is ", group, ", but pattern has the groups 0 to ", last_group);
  }
  const ortx::StringWriter writer = values.allocate(text.shape());
  bool* flags = matched.wanted() ? matched.allocate(text.shape()) : nullptr;
  const auto extract = [&](Re2Matcher& matcher, size_t begin, size_t end) {
    std::vector<Range> groups(group + 1);
    for (size_t i = begin; i < end; ++i) {
      const bool found =
          matcher.find(text[i], 0, groups.data(), groups.size()) && groups.back().is_set();
      if (found) writer.set(i, slice(text[i], groups.back()));
      if (flags) flags[i] = found;
    }
  };
  for_each_batch(context, text, state->patterns, pattern, extract);
}
