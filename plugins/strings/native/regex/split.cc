// StringRegexSplitWithOffsets and StringECMARegexSplitWithOffsets.
#include <numeric>
#include <optional>
#include <type_traits>
#include <vector>

#include "batches.h"
#include "operators.h"

using namespace strings;

namespace {

struct Outputs {
  ortx::Output<ortx::String> tokens;
  ortx::Output<int64_t> begin, end, row_splits;
};

std::string_view read_keep(const Text& keep) {
  if (keep.size() > 1 || keep.rank() > 1) {
    ortx::fail("keep has shape ", keep.shape(), "; pass one pattern or none");
  }
  return keep.bytes();
}

[[noreturn]] void refuse_empty_match() {
  ortx::fail("delimiter can match the empty string; make it match at least one character");
}

// These two call visit(delimiter, where the next token starts).

template <typename Visit>
void for_each_delimiter(Re2Matcher& matcher, std::string_view text, const Visit& visit) {
  const size_t count = matcher.group_count() > 0 ? 2 : 1;
  Range groups[2];
  // As in TF-Text, ^ and \b see the rest as a string of its own.
  for (size_t done = 0; matcher.find(text.substr(done), 0, groups, count); done += groups[0].end) {
    if (groups[0].size() == 0) refuse_empty_match();
    const Range& delimiter = groups[1].is_set() ? groups[1] : groups[0];
    visit(Range{done + delimiter.begin, done + delimiter.end}, done + groups[0].end);
  }
}

template <typename Visit>
void for_each_delimiter(EcmaMatcher& matcher, std::string_view text, const Visit& visit) {
  Range match;
  matcher.for_each_match(text, &match, 1, [&] {
    visit(match, match.end);
    return true;
  });
}

// Decides which delimiters are tokens. Most are one byte long, so it remembers those.
template <typename Matcher>
class Keeper {
 public:
  Keeper(Matcher& matcher, bool keeps_any) : matcher_(matcher), keeps_any_(keeps_any) {}

  bool keeps(std::string_view delimiter) {
    if (!keeps_any_) return false;
    if (delimiter.size() != 1) return matcher_.matches_whole(delimiter);
    std::optional<bool>& known = by_byte_[static_cast<uint8_t>(delimiter[0])];
    if (!known) known = matcher_.matches_whole(delimiter);
    return *known;
  }

 private:
  Matcher& matcher_;
  bool keeps_any_;
  std::optional<bool> by_byte_[256];
};

// The tokens of each piece of for_each_piece.
using TokensByPiece = std::vector<std::vector<Range>>;

void write_tokens(const ortx::Context& context, const Text& text, const TokensByPiece& found,
                  const int64_t* row_splits, const Outputs& outputs) {
  const int64_t count = row_splits[text.size()];
  const ortx::StringWriter writer = outputs.tokens.allocate({count});
  int64_t* begins = outputs.begin.allocate({count});
  int64_t* ends = outputs.end.allocate({count});
  for_each_piece(context, text, [&](size_t begin, size_t end) {
    const Range* token = found[begin / grain_for(text)].data();
    for (size_t row = begin; row < end; ++row) {
      const std::string_view item = text[row];
      for (int64_t i = row_splits[row]; i < row_splits[row + 1]; ++i, ++token) {
        writer.set(i, slice(item, *token));
        begins[i] = token->begin;
        ends[i] = token->end;
      }
    }
  });
}

template <typename Patterns>
void split(const ortx::Context& context, const Text& text, const Patterns& delimiters,
           std::string_view delimiter, const Patterns& keeps, std::string_view keep,
           const Outputs& outputs) {
  if (text.size() == 0) {
    // Invalid patterns are errors all the same.
    delimiters.borrow(delimiter);
    keeps.borrow(keep);
  }
  int64_t* row_splits = outputs.row_splits.allocate({static_cast<int64_t>(text.size()) + 1});
  row_splits[0] = 0;
  TokensByPiece found(text.size() / grain_for(text) + 1);
  const auto find_tokens = [&](auto& matcher, size_t begin, size_t end) {
    auto keep_matcher = keeps.borrow(keep);
    if constexpr (std::is_same_v<Patterns, EcmaPatterns>) keep_matcher->start_batch();
    Keeper keeper(*keep_matcher, !keep.empty());
    std::vector<Range> tokens;
    tokens.reserve(bytes_of(text, begin, end).size() / 4);
    for (size_t row = begin; row < end; ++row) {
      const std::string_view item = text[row];
      const size_t tokens_before = tokens.size();
      size_t done = 0;
      for_each_delimiter(matcher, item, [&](Range match, size_t resume) {
        if (match.begin > done) tokens.push_back({done, match.begin});
        if (keeper.keeps(slice(item, match))) tokens.push_back(match);
        done = resume;
      });
      if (done < item.size()) tokens.push_back({done, item.size()});
      row_splits[row + 1] = tokens.size() - tokens_before;
    }
    found[begin / grain_for(text)] = std::move(tokens);
  };
  for_each_batch(context, text, delimiters, delimiter, find_tokens);
  std::partial_sum(row_splits, row_splits + text.size() + 1, row_splits);
  write_tokens(context, text, found, row_splits, outputs);
}

}  // namespace

struct kernels::StringRegexSplitWithOffsets::State {
  Re2Patterns delimiters{"delimiter"}, keeps{"keep"};
};

kernels::StringRegexSplitWithOffsets::StringRegexSplitWithOffsets()
    : state(std::make_shared<State>()) {}

void kernels::StringRegexSplitWithOffsets::operator()(ortx::Context& context, Text text,
                                                      std::string_view delimiter, Text keep,
                                                      ortx::Output<ortx::String> tokens,
                                                      ortx::Output<int64_t> begin,
                                                      ortx::Output<int64_t> end,
                                                      ortx::Output<int64_t> row_splits) const {
  if (state->delimiters.borrow(delimiter)->matches_whole("")) refuse_empty_match();
  split(context, text, state->delimiters, delimiter, state->keeps, read_keep(keep),
        {tokens, begin, end, row_splits});
}

struct kernels::StringECMARegexSplitWithOffsets::State {
  explicit State(bool ignore_case)
      : delimiters{"delimiter", ignore_case}, keeps{"keep", ignore_case} {}

  EcmaPatterns delimiters, keeps;
};

kernels::StringECMARegexSplitWithOffsets::StringECMARegexSplitWithOffsets(bool ignore_case)
    : state(std::make_shared<State>(ignore_case)) {}

void kernels::StringECMARegexSplitWithOffsets::operator()(ortx::Context& context, Text text,
                                                          std::string_view delimiter, Text keep,
                                                          ortx::Output<ortx::String> tokens,
                                                          ortx::Output<int64_t> begin,
                                                          ortx::Output<int64_t> end,
                                                          ortx::Output<int64_t> row_splits) const {
  split(context, text, state->delimiters, delimiter, state->keeps, read_keep(keep),
        {tokens, begin, end, row_splits});
}
