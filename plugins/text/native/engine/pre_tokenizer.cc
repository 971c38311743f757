#include "pre_tokenizer.h"

#include "normalizer.h"

namespace text {
namespace {

// Takes the matches in a word, and the stretches between them, and adds the words that they make.
class Splitter {
 public:
  Splitter(SplitBehavior behavior, uint32_t start, Buffer<Range>& words)
      : behavior_(behavior), open_{start, start}, words_(words) {}

  void add(uint32_t end, bool is_delimiter) {
    if (!joins_previous(is_delimiter)) finish();
    open_.end = end;
    if (is_delimiter && behavior_ == SplitBehavior::kRemoved) open_.begin = end;
    after_delimiter_ = is_delimiter;
  }

  void finish() {
    if (open_.begin < open_.end) words_.push(open_);
    open_.begin = open_.end;
  }

 private:
  bool joins_previous(bool is_delimiter) const {
    switch (behavior_) {
      case SplitBehavior::kContiguous:
        return is_delimiter == after_delimiter_;
      case SplitBehavior::kMergedWithPrevious:
        return is_delimiter && !after_delimiter_;
      case SplitBehavior::kMergedWithNext:
        return !is_delimiter && after_delimiter_;
      default:
        return false;
    }
  }

  SplitBehavior behavior_;
  Range open_;
  bool after_delimiter_ = false;
  Buffer<Range>& words_;
};

void split_at(const Pattern& pattern, const PreTokenizerStep& step, std::string_view text,
              Range word, Workspace& workspace) {
  if (pattern.covers_any_text() && step.behavior == SplitBehavior::kIsolated && word.begin == 0) {
    return pattern.find_all(slice(text, word), workspace.matchers, workspace.next_words);
  }
  workspace.matches.clear();
  pattern.find_all(slice(text, word), workspace.matchers, workspace.matches);
  if (workspace.matches.empty() && !step.invert) return workspace.next_words.push(word);
  Splitter splitter(step.behavior, word.begin, workspace.next_words);
  uint32_t done = 0;
  for (const Range& match : workspace.matches) {
    if (done < match.begin) splitter.add(word.begin + match.begin, step.invert);
    splitter.add(word.begin + match.end, !step.invert);
    done = match.end;
  }
  if (word.begin + done < word.end) splitter.add(word.end, step.invert);
  splitter.finish();
}

void split_like_bert(std::string_view text, Range word, Buffer<Range>& words) {
  using namespace unicode_tables;
  const auto& all_properties = properties();
  const char* const base = text.data();
  size_t begin = word.begin;
  for (const char* at = base + begin; at < base + word.end;) {
    const size_t position = at - base;
    const uint16_t found = all_properties[next_character(at)];
    if (!(found & (kWhitespace | kPunctuation))) continue;
    if (begin < position) words.push(range(begin, position));
    begin = at - base;
    if (!(found & kWhitespace)) words.push(range(position, begin));
  }
  if (begin < word.end) words.push(range(begin, word.end));
}

void split_by_length(size_t length, std::string_view text, Range word, Buffer<Range>& words) {
  for (size_t i = word.begin, count = 0; i < word.end; ++count) {
    if (count % length == 0) words.push(range(i, i));
    words.back().end = static_cast<uint32_t>(i += character_size(text[i]));
  }
}

// As in tokenizers, characters of no script are dropped from the start.
void split_by_script(std::string_view text, Range word, Buffer<Range>& words) {
  using unicode_tables::kAnyScript;
  const auto& scripts = unicode_tables::scripts();
  uint8_t current = kAnyScript;
  for (size_t i = word.begin; i < word.end;) {
    const uint8_t script = scripts[first_character(text.substr(i))];
    if (script != kAnyScript && script != current) {
      words.push(range(i, i));
      current = script;
    }
    i += character_size(text[i]);
    if (current != kAnyScript) words.back().end = static_cast<uint32_t>(i);
  }
}

void mark_spaces(const PreTokenizerStep& step, const TextView& word, bool starts_text,
                 AlignedText& out) {
  const std::string_view mark = step.pattern.text;
  const bool wants_mark =
      step.prepend == PrependScheme::kAlways ||
      (step.prepend == PrependScheme::kFirst && starts_text && word.origin(0).begin == 0);
  if (wants_mark && word.bytes[0] != ' ' && !starts_with(word.bytes, mark)) {
    out.put(mark, word.origin(0));
  }
  size_t done = 0;
  for (size_t space; (space = word.bytes.find(' ', done)) != word.bytes.npos; done = space + 1) {
    out.keep(word, done, space);
    out.put(mark, word.origin(space));
  }
  out.keep(word, done, word.bytes.size());
}

}  // namespace

bool starts_like_bert(const PreTokenizerStep* step, const PreTokenizerStep* end) {
  const auto is_split = [](const PreTokenizerStep& step, uint16_t property,
                           SplitBehavior behavior) {
    return step.kind == PreTokenizerStep::kSplit && step.pattern.properties == property &&
           step.behavior == behavior && !step.invert;
  };
  return end - step >= 2 &&
         is_split(step[0], unicode_tables::kWhitespace, SplitBehavior::kRemoved) &&
         is_split(step[1], unicode_tables::kPunctuation, SplitBehavior::kIsolated);
}

PreTokenizer::PreTokenizer(const PreTokenizerStep* begin, const PreTokenizerStep* end) {
  for (const PreTokenizerStep* step = begin; step < end; ++step) {
    stages_.push_back({*step, Pattern(step->pattern), starts_like_bert(step, end)});
    step += stages_.back().is_bert;
  }
}

bool PreTokenizer::needs_origins_at_start() const {
  return std::any_of(stages_.begin(), stages_.end(), [](const Stage& stage) {
    return stage.step.prepend == PrependScheme::kFirst;
  });
}

void PreTokenizer::split(TextView& text, bool starts_text, Workspace& workspace) const {
  Buffer<Range>& words = workspace.words;
  Buffer<Range>& next_words = workspace.next_words;
  const size_t first_size = text.bytes.size();
  const auto rewrite_words = [&](auto&& rewrite) {
    workspace.pre_tokenized.apply(text, [&](const TextView& source, AlignedText& out) {
      for (Range& word : words) {
        const size_t begin = out.bytes.size();
        rewrite(source.part(word), out);
        word = range(begin, out.bytes.size());
      }
      check_growth(first_size, out.bytes.size());
      return true;
    });
  };

  words.clear();
  words.push(range(0, text.bytes.size()));
  for (const Stage& stage : stages_) {
    const PreTokenizerStep& step = stage.step;
    if (step.kind == PreTokenizerStep::kByteLevel) {
      rewrite_words(spell_bytes);
    } else if (step.kind == PreTokenizerStep::kMarkSpaces) {
      rewrite_words([&](const TextView& word, AlignedText& out) {
        mark_spaces(step, word, starts_text, out);
      });
    } else {
      next_words.clear();
      for (const Range& word : words) {
        if (stage.is_bert) {
          split_like_bert(text.bytes, word, next_words);
        } else if (step.kind == PreTokenizerStep::kSplit) {
          split_at(stage.pattern, step, text.bytes, word, workspace);
        } else if (step.kind == PreTokenizerStep::kFixedLength) {
          split_by_length(step.length, text.bytes, word, next_words);
        } else {
          split_by_script(text.bytes, word, next_words);
        }
      }
      words.swap(next_words);
    }
  }
}

}  // namespace text
