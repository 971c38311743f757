// StringRegexReplace and StringECMARegexReplace.
#include <atomic>
#include <vector>

#include "batches.h"
#include "operators.h"
#include "rewrite.h"

using namespace strings;

namespace {

template <typename Patterns>
size_t count_groups(const Patterns& patterns, std::string_view pattern) {
  if (pattern.empty()) ortx::fail("pattern is empty; give it something to match");
  return patterns.borrow(pattern)->group_count();
}

template <typename Patterns>
void replace(const ortx::Context& context, const Text& text, const Patterns& patterns,
             std::string_view pattern, const Rewrite& rewrite, bool global,
             const ortx::StringWriter& writer) {
  const TextLimit limit(context);
  std::atomic<size_t> bytes_written{0};
  for_each_batch(context, text, patterns, pattern, [&](auto& matcher, size_t begin, size_t end) {
    std::vector<Range> groups(rewrite.groups_needed());
    TextBuffer replaced(context);
    size_t batch_bytes = 0;
    for (size_t i = begin; i < end; ++i) {
      std::string_view item = text[i];
      size_t done = 0;
      bool changed = false;
      replaced.clear();
      matcher.for_each_match(item, groups.data(), groups.size(), [&] {
        replaced.append(slice(item, {done, groups[0].begin}));
        rewrite.append(item, done, groups.data(), replaced);
        done = groups[0].end;
        changed = true;
        return global;
      });
      if (changed) {
        replaced.append(item.substr(done));
        item = replaced.view();
      }
      batch_bytes += item.size();
      limit.check(batch_bytes + bytes_written.load(std::memory_order_relaxed));
      writer.set(i, item);
    }
    bytes_written += batch_bytes;
  });
}

}  // namespace

struct kernels::StringRegexReplace::State {
  explicit State(bool global_replace) : global(global_replace) {}

  bool global;
  Re2Patterns patterns{"pattern"};
};

kernels::StringRegexReplace::StringRegexReplace(bool global_replace)
    : state(std::make_shared<State>(global_replace)) {}

void kernels::StringRegexReplace::operator()(ortx::Context& context, Text text,
                                             std::string_view pattern, std::string_view rewrite,
                                             ortx::Output<ortx::String> result) const {
  const Rewrite parts = Rewrite::read_re2(rewrite, count_groups(state->patterns, pattern));
  replace(context, text, state->patterns, pattern, parts, state->global,
          result.allocate(text.shape()));
}

struct kernels::StringECMARegexReplace::State {
  State(bool global_replace, bool ignore_case)
      : global(global_replace), patterns{"pattern", ignore_case} {}

  bool global;
  EcmaPatterns patterns;
};

kernels::StringECMARegexReplace::StringECMARegexReplace(bool global_replace, bool ignore_case)
    : state(std::make_shared<State>(global_replace, ignore_case)) {}

void kernels::StringECMARegexReplace::operator()(ortx::Context& context, Text text,
                                                 std::string_view pattern, std::string_view rewrite,
                                                 ortx::Output<ortx::String> result) const {
  const Rewrite parts = Rewrite::read_ecma(rewrite, count_groups(state->patterns, pattern));
  replace(context, text, state->patterns, pattern, parts, state->global,
          result.allocate(text.shape()));
}
