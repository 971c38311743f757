// PCRE2's own match limit starts afresh at each position and ignores how far a repeat scans, so it
// bounds nothing in a long text. A search therefore runs at full speed only while it is plainly
// cheap: inside a short window, with little backtracking. Otherwise it is run again in a form of
// the pattern that reports each step, and the steps are counted.
#include "regex.h"

#include <ortx/error.h>
#include <ortx/utf8.h>
#include <pcre2.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>

namespace ortx::regex {
namespace {

constexpr size_t kWindowSize = 512;
constexpr uint32_t kCheapBacktracks = 256;  // At each starting position.

// Work is counted in bytes scanned.
constexpr int64_t kStepCost = 8;
constexpr int64_t kBaseAllowance = 200'000'000;
constexpr int64_t kAllowancePerText = 1'000'000;
constexpr int64_t kAllowancePerByte = 500;
constexpr size_t kMaxBacktrackingMemory = size_t{256} << 20;

enum Anchoring { kAnywhere, kAtStart, kAtBothEnds, kAnchoringCount };
enum Mode { kToTheEnd, kWindowed, kMetered, kModeCount };

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <typename T>
Owned<T> own(T* pointer, void (*release)(T*)) {
  if (!pointer) throw std::bad_alloc();
  return {pointer, release};
}

PCRE2_SPTR bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string error_message(int code) {
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(code, message, sizeof message);
  return reinterpret_cast<const char*>(message);
}

struct Program {
  Owned<pcre2_code> code{nullptr, pcre2_code_free};
  // pcre2_match interprets where the system forbids executable memory.
  decltype(&pcre2_match) match = pcre2_match;
};

Program compile(std::string_view pattern, bool ignore_case, Anchoring anchoring, Mode mode) {
  // \C could end a match inside a character.
  uint32_t flags = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C;
  if (ignore_case) flags |= PCRE2_CASELESS;
  if (anchoring != kAnywhere) flags |= PCRE2_ANCHORED;
  if (anchoring == kAtBothEnds) flags |= PCRE2_ENDANCHORED;
  if (mode == kMetered) flags |= PCRE2_AUTO_CALLOUT;

  int error;
  PCRE2_SIZE offset;
  Program program;
  program.code.reset(
      pcre2_compile(bytes(pattern), pattern.size(), flags, &error, &offset, nullptr));
  if (!program.code) fail("the pattern is invalid: ", error_message(error));
  const uint32_t jit_mode = mode == kWindowed ? PCRE2_JIT_PARTIAL_HARD : PCRE2_JIT_COMPLETE;
  size_t jit_size = 0;
  pcre2_jit_compile(program.code.get(), jit_mode);
  pcre2_pattern_info(program.code.get(), PCRE2_INFO_JITSIZE, &jit_size);
  if (jit_size) program.match = pcre2_jit_match;
  return program;
}

}  // namespace

// Each form of the pattern is compiled when it is first needed.
struct Regex::Compiled {
  const Program& program(Anchoring anchoring, Mode mode) const {
    Form& form = forms[anchoring][mode];
    if (!form.ready.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex);
      if (!form.program.code) form.program = compile(pattern, ignore_case, anchoring, mode);
      form.ready.store(true, std::memory_order_release);
    }
    return form.program;
  }

  struct Form {
    std::atomic<bool> ready{false};
    Program program;
  };

  std::string pattern;
  bool ignore_case = false;
  uint32_t group_count = 0;
  mutable std::mutex mutex;
  mutable Form forms[kAnchoringCount][kModeCount];
};

Regex::Regex(std::string_view pattern, bool ignore_case) {
  auto compiled = std::make_shared<Compiled>();
  compiled->pattern = pattern;
  compiled->ignore_case = ignore_case;
  pcre2_pattern_info(compiled->program(kAnywhere, kToTheEnd).code.get(), PCRE2_INFO_CAPTURECOUNT,
                     &compiled->group_count);
  compiled_ = std::move(compiled);
}

size_t Regex::group_count() const { return compiled_->group_count; }

struct Matcher::State {
  explicit State(std::shared_ptr<const Regex::Compiled> regex)
      : compiled(std::move(regex)),
        match(own(pcre2_match_data_create(compiled->group_count + 1, nullptr),
                  pcre2_match_data_free)) {
    pcre2_set_match_limit(cheap_context.get(), kCheapBacktracks);
  }

  int run(Anchoring anchoring, Mode mode, std::string_view text, size_t from) {
    const Program& program = compiled->program(anchoring, mode);
    const uint32_t flags = PCRE2_NO_UTF_CHECK | (mode == kWindowed ? PCRE2_PARTIAL_HARD : 0) |
                           (anchoring == kAtStart ? PCRE2_NOTEMPTY_ATSTART : 0);
    return program.match(program.code.get(), bytes(text), text.size(), from, flags, match.get(),
                         (mode == kMetered ? metered_context : cheap_context).get());
  }

  static int count_step(pcre2_callout_block* step, void* self) {
    State& state = *static_cast<State*>(self);
    const auto position = static_cast<int64_t>(step->current_position);
    state.allowance -= kStepCost + std::max<int64_t>(position - state.last_position, 0);
    state.last_position = position;
    return state.allowance < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
  }

  bool search_metered(Anchoring anchoring, std::string_view text, size_t from) {
    if (!metered_context) {
      stack = own(pcre2_jit_stack_create(32 << 10, kMaxBacktrackingMemory, nullptr),
                  pcre2_jit_stack_free);
      metered_context = own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
      pcre2_jit_stack_assign(metered_context.get(), nullptr, stack.get());
      pcre2_set_heap_limit(metered_context.get(), kMaxBacktrackingMemory >> 10);
      pcre2_set_match_limit(metered_context.get(), UINT32_MAX - 1);
      pcre2_set_callout(metered_context.get(), count_step, this);
    }
    last_position = static_cast<int64_t>(from);
    const int result = run(anchoring, kMetered, text, from);
    if (result >= PCRE2_ERROR_NOMATCH) return result >= 0;
    fail("the pattern needs too much work on a text of ", text.size(), " bytes (",
         error_message(result), "); remove nested or overlapping repeats, or shorten the text");
  }

  bool search(Anchoring anchoring, std::string_view text, size_t from) {
    while (text.size() - from > kWindowSize) {
      if (anchoring == kAtBothEnds) return search_metered(anchoring, text, from);
      size_t end = from + kWindowSize;
      while (utf8::is_continuation(text[end])) --end;
      // "Partial" means that an attempt reached the window's end, so its outcome is still open.
      const int result = run(anchoring, kWindowed, text.substr(0, end), from);
      const size_t start = pcre2_get_ovector_pointer(match.get())[0];
      if (result >= 0 && start < end) return true;
      if (result == PCRE2_ERROR_NOMATCH && anchoring == kAtStart) return false;
      if (result >= PCRE2_ERROR_NOMATCH) {
        from = end;
      } else if (result == PCRE2_ERROR_PARTIAL && start > from) {
        from = start;
      } else {
        return search_metered(anchoring, text, from);
      }
    }
    const int result = run(anchoring, kToTheEnd, text, from);
    return result >= PCRE2_ERROR_NOMATCH ? result >= 0 : search_metered(anchoring, text, from);
  }

  std::shared_ptr<const Regex::Compiled> compiled;
  Owned<pcre2_match_data> match;
  Owned<pcre2_match_context> cheap_context =
      own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  Owned<pcre2_match_context> metered_context{nullptr, pcre2_match_context_free};
  Owned<pcre2_jit_stack> stack{nullptr, pcre2_jit_stack_free};
  int64_t allowance = 0;
  int64_t last_position = 0;
};

Matcher::Matcher(const Regex& regex)
    : state_(std::make_unique<State>(regex.compiled_)),
      offsets_(pcre2_get_ovector_pointer(state_->match.get())) {}

Matcher::~Matcher() = default;

void Matcher::reset_unchecked(std::string_view text) {
  text_ = text;
  state_->allowance = kBaseAllowance + kAllowancePerByte * static_cast<int64_t>(text.size());
}

void Matcher::continue_unchecked(std::string_view text) {
  const int64_t owed = std::max<int64_t>(kBaseAllowance - state_->allowance - kAllowancePerText, 0);
  reset_unchecked(text);
  state_->allowance -= owed;
}

bool Matcher::find(size_t from) { return state_->search(kAnywhere, text_, from); }
bool Matcher::find_nonempty_at(size_t at) { return state_->search(kAtStart, text_, at); }
bool Matcher::matches_whole() { return state_->search(kAtBothEnds, text_, 0); }

}  // namespace ortx::regex
