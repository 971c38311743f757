// StringNGrams.
#include <algorithm>

#include "code_points.h"
#include "operators.h"
#include "pieces.h"
#include "ragged/row_splits.h"
#include "text_buffer.h"

using namespace strings;

namespace {

constexpr int64_t kMaxWidth = 1024;

// Tokens `begin` to `end`, between so many pads.
struct NGram {
  int64_t left_pads, begin, end, right_pads;
};

struct Layout {
  ortx::Span<int64_t> widths;
  int64_t pad_width;
  bool preserve_short_sequences;

  // Calls visit(ngram) for the row of the tokens from `begin` to `end`.
  template <typename Visit>
  void for_each_ngram(int64_t begin, int64_t end, const Visit& visit) const {
    bool any = false;
    for (int64_t width : widths) {
      const int64_t pad = pad_width < 0 ? width - 1 : std::min(pad_width, width - 1);
      for (int64_t first = begin - pad; first + width <= end + pad; ++first) {
        const int64_t last = first + width;
        visit(NGram{std::max<int64_t>(begin - first, 0), std::max(first, begin),
                    std::min(last, end), std::max<int64_t>(last - end, 0)});
        any = true;
      }
    }
    if (preserve_short_sequences && !any && end > begin) {
      visit(NGram{pad_width, begin, end, pad_width});
    }
  }
};

void check_widths(ortx::Span<int64_t> widths) {
  const auto fits = [](int64_t value) { return value > 0 && value <= kMaxWidth; };
  if (!fits(widths.size()) || !std::all_of(widths.begin(), widths.end(), fits)) {
    ortx::fail("ngram_widths must hold 1 to ", kMaxWidth, " widths from 1 to ", kMaxWidth);
  }
}

}  // namespace

void kernels::StringNGrams(ortx::Context& context, Text tokens, ortx::Tensor<int64_t> row_splits,
                           ortx::Span<int64_t> ngram_widths, std::string_view separator,
                           std::string_view left_pad, std::string_view right_pad, int64_t pad_width,
                           bool preserve_short_sequences, ortx::Output<ortx::String> ngrams,
                           ortx::Output<int64_t> ngram_splits) {
  check_widths(ngram_widths);
  require_utf8("separator", separator);
  require_utf8("left_pad", left_pad);
  require_utf8("right_pad", right_pad);
  require_vector("tokens", tokens);
  ragged::RowSplits(row_splits).require_covering(tokens.size());
  const Layout layout{ngram_widths, pad_width, preserve_short_sequences};
  const size_t rows = row_splits.size() - 1;

  int64_t* splits = ngram_splits.allocate(row_splits.shape());
  int64_t count = splits[0] = 0;
  const TextLimit limit(context);
  size_t bytes = 0;
  for (size_t row = 0; row < rows; ++row) {
    layout.for_each_ngram(row_splits[row], row_splits[row + 1], [&](NGram ngram) {
      const size_t parts = ngram.left_pads + ngram.end - ngram.begin + ngram.right_pads;
      bytes += ngram.left_pads * left_pad.size() + bytes_of(tokens, ngram.begin, ngram.end).size() +
               ngram.right_pads * right_pad.size() + (parts - 1) * separator.size();
      // Empty strings take memory too.
      limit.check(bytes + ++count * sizeof(std::string));
    });
    splits[row + 1] = count;
  }

  const ortx::StringWriter writer = ngrams.allocate({count});
  context.parallel_for(rows, grain_for(rows, bytes + 16 * count), [&](size_t begin, size_t end) {
    TextBuffer joined(context);
    const auto add = [&](std::string_view part) {
      joined.append(part);
      joined.append(separator);
    };
    int64_t next = splits[begin];
    for (size_t row = begin; row < end; ++row) {
      layout.for_each_ngram(row_splits[row], row_splits[row + 1], [&](NGram ngram) {
        joined.clear();
        for (int64_t k = 0; k < ngram.left_pads; ++k) add(left_pad);
        for (int64_t k = ngram.begin; k < ngram.end; ++k) add(tokens[k]);
        for (int64_t k = 0; k < ngram.right_pads; ++k) add(right_pad);
        writer.set(next++, joined.view().substr(0, joined.view().size() - separator.size()));
      });
    }
  });
}
