// StringNormalize.
#include <ortx/utf8.h>

#include <string>

#include "operators.h"
#include "pieces.h"
#include "unicode/ascii.h"
#include "unicode_tables.h"

using namespace strings;

namespace {

using ortx::unicode::Form;

Form read_form(std::string_view name) {
  if (name == "NFC") return Form::kNfc;
  if (name == "NFD") return Form::kNfd;
  if (name == "NFKC") return Form::kNfkc;
  if (name == "NFKD") return Form::kNfkd;
  ortx::fail("form is \"", name, "\"; use \"NFC\", \"NFD\", \"NFKC\" or \"NFKD\"");
}

// One string on its way through the steps, each of which reads one buffer and writes the other.
class Steps {
 public:
  void start(std::string_view text) { text_ = text; }
  std::string_view text() const { return text_; }

  void normalize(Form form) {
    if (normalizer_.is_surely_normal(form, text_)) return;
    normalizer_.append(form, text_, spare_);
    finish_step();
  }

  void fold_case() {
    unicode_tables::fold().append(text_, spare_);
    finish_step();
  }

  void drop_nonspacing_marks() {
    const auto& categories = unicode_tables::categories();
    size_t copied = 0;
    for (size_t at = 0; at < text_.size();) {
      const ortx::utf8::Decoded next = ortx::utf8::decode(text_, at);
      if (categories[next.code_point] == ortx::unicode::Category::Mn) {
        spare_.append(text_, copied, at - copied);
        copied = at + next.size;
      }
      at += next.size;
    }
    if (copied == 0) return;
    spare_.append(text_, copied);
    finish_step();
  }

 private:
  void finish_step() {
    current_.swap(spare_);
    spare_.clear();
    text_ = current_;
  }

  const ortx::unicode::Normalizer& normalizer_ = unicode_tables::normalizer();
  std::string_view text_;
  std::string current_, spare_;
};

}  // namespace

void kernels::StringNormalize(ortx::Context& context, Text text, std::string_view form,
                              bool casefold, bool strip_accents,
                              ortx::Output<ortx::String> result) {
  const Form wanted = read_form(form);
  const Form decomposed = wanted == Form::kNfc || wanted == Form::kNfd ? Form::kNfd : Form::kNfkd;
  const ortx::StringWriter writer = result.allocate(text.shape());
  for_each_piece(context, text, [&](size_t begin, size_t end) {
    Steps steps;
    for (size_t i = begin; i < end; ++i) {
      steps.start(text[i]);
      const bool is_ascii = ortx::unicode::ascii_prefix(text[i]) == text[i].size();
      if ((casefold || strip_accents) && !is_ascii) steps.normalize(decomposed);
      if (casefold) steps.fold_case();
      if (strip_accents && !is_ascii) steps.drop_nonspacing_marks();
      if (!is_ascii) steps.normalize(wanted);
      writer.set(i, steps.text());
    }
  });
}
