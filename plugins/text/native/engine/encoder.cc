#include "encoder.h"

#include "segment_encoder.h"

namespace text {
namespace {

// A workspace that a longer text has grown is given back, not kept for the thread's life.
constexpr size_t kLongestTextKept = size_t{1} << 16;

Workspace& thread_workspace() {
  thread_local Workspace workspace;
  return workspace;
}

}  // namespace

struct Encoder::Parts {
  Parts(Description moved, bool special_as_text)
      : description(std::move(moved)), pipeline(description, special_as_text) {
    for (const bool normalized : {false, true}) {
      std::vector<AddedToken> tokens;
      for (const AddedToken& token : description.added_tokens) {
        if (token.normalized == normalized) tokens.push_back(token);
      }
      if (tokens.empty() || (normalized && pipeline.normalizes())) continue;
      added_tokens.emplace_back(std::move(tokens), special_as_text);
    }
  }

  const Description description;
  const Pipeline pipeline;
  std::vector<AddedTokens> added_tokens;  // Those found in raw text, in order of precedence.
  WordCache cache;
};

Encoder::Encoder(Description description, bool special_as_text)
    : parts_(std::make_unique<Parts>(std::move(description), special_as_text)) {}
Encoder::~Encoder() = default;

const Description& Encoder::description() const { return parts_->description; }

struct Encoder::Session::State {
  explicit State(Parts& parts)
      : parts(parts), cache(parts.cache), chunker(parts.pipeline.cuts(), cache) {}
  ~State() {
    workspace.matchers.clear();
    if (longest_text > kLongestTextKept) workspace = Workspace();
  }

  void note(std::string_view text) {
    if (text.size() > kMaxTextBytes) {
      ortx::fail("a text has ", text.size(), " bytes, but the limit is ", kMaxTextBytes,
                 "; pass it in smaller parts");
    }
    longest_text = std::max(longest_text, text.size());
  }

  // Takes out the added tokens from `level` on.
  void encode(std::string_view whole, Range part, size_t level, CharacterCounter& counter,
              Tokens& out, size_t enough) {
    const std::string_view text = slice(whole, part);
    const std::vector<AddedTokens>& levels = parts.added_tokens;
    while (level < levels.size() && !levels[level].may_be_in(text)) ++level;
    if (level == levels.size()) {
      const size_t first = out.places.size();
      const Start start = part.begin == 0 ? Start::kText : Start::kSegment;
      SegmentEncoder(parts.pipeline, workspace, cache, text, start, out).run(chunker, enough);
      for (size_t i = first; part.begin > 0 && i < out.places.size(); ++i) {
        out.places[i].range.begin += counter.at(part.begin);
        out.places[i].range.end += counter.at(part.begin);
      }
      return;
    }
    check_utf8(text);
    for (auto [found, id] : levels[level].split(text)) {
      found = {found.begin + part.begin, found.end + part.begin};
      if (id == kNoToken) {
        encode(whole, found, level + 1, counter, out, enough);
      } else if (!out.with_places) {
        out.ids.push(id);
      } else {
        out.add(id, {counter.at(found.begin), counter.at(found.end)});
        count_spaces(slice(whole, found), out.places.back());
      }
    }
  }

  Parts& parts;
  WordCache::Access cache;
  Chunker chunker;
  Workspace& workspace = thread_workspace();
  size_t longest_text = 0;
};

Encoder::Session::Session(const Encoder& encoder)
    : state_(std::make_unique<State>(*encoder.parts_)) {}
Encoder::Session::~Session() = default;

void Encoder::Session::encode(std::string_view text, Tokens& out, size_t enough) {
  if (text.empty()) return;
  state_->note(text);
  CharacterCounter counter(text);
  state_->encode(text, range(0, text.size()), 0, counter, out,
                 out.size() + std::min(enough, SIZE_MAX / 2));
}

void Encoder::Session::expect(std::string_view text) { state_->chunker.expect(text); }

void Encoder::Session::sample(std::string_view text, const Sampling& sampling, Tokens& out) {
  state_->note(text);
  state_->parts.pipeline.sample(text, sampling, state_->workspace, out);
}

}  // namespace text
