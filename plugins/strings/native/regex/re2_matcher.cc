#include "re2_matcher.h"

#include <ortx/error.h>
#include <re2/re2.h>
#include <re2/regexp.h>
#include <time.h>

namespace strings {
namespace {

using namespace std::chrono_literals;

// Flattening takes milliseconds for a pattern such as \pL, so it waits until RE2's own search has
// taken about as long.
size_t bytes_before_flattening(const RE2& pattern) { return (64 + pattern.ProgramSize()) << 11; }

std::chrono::nanoseconds thread_time() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

// Newer releases of RE2 take (?<name>...) for (?P<name>...). The parser's own complaint tells where
// such a group is, escapes and classes notwithstanding.
std::string with_old_named_groups(std::string pattern) {
  constexpr int kMaxGroups = 100;
  const auto flags = static_cast<re2::Regexp::ParseFlags>(RE2::Options().ParseFlags());
  for (int i = 0; i < kMaxGroups && pattern.find("(?<") != pattern.npos; ++i) {
    re2::RegexpStatus status;
    if (re2::Regexp* parsed = re2::Regexp::Parse(pattern, flags, &status)) parsed->Decref();
    if (status.code() != re2::kRegexpBadPerlOp || status.error_arg() != "(?<") break;
    const size_t at = status.error_arg().data() - pattern.data();
    if (pattern[at + 3] == '=' || pattern[at + 3] == '!') break;
    pattern.insert(at + 2, "P");
  }
  return pattern;
}

}  // namespace

Re2Matcher::Re2Matcher(std::string_view pattern, const char* name)
    : re2_(std::make_unique<RE2>(with_old_named_groups(std::string(pattern)), RE2::Quiet)) {
  if (!re2_->ok()) ortx::fail(name, " is not valid in RE2's syntax: ", re2_->error());
  whole_match_groups_ = re2_->Regexp()->op() == re2::kRegexpCapture ? 2 : 1;
}

Re2Matcher::~Re2Matcher() = default;

size_t Re2Matcher::group_count() const { return re2_->NumberOfCapturingGroups(); }

bool Re2Matcher::matches_whole(std::string_view text) const {
  return re2_->Match(text, 0, text.size(), RE2::ANCHOR_BOTH, nullptr, 0);
}

void Re2Matcher::start_batch(size_t strings, size_t bytes) {
  bytes += strings;
  const size_t due = bytes_before_flattening(*re2_);
  if (bytes_seen_ < due && (bytes_seen_ += bytes) >= due) flat_ = FlatDfa::build(re2_->pattern());
  flat_allowance_ = 16 * bytes;
  time_allowed_ = 1s + 4us * bytes;
  clock_start_ = 0ns;
  bytes_since_clock_ = 0;
}

// One search is linear, but each may read to the end of the string and still match only one
// character, as a*b|a does. RE2 does not say how far it read, so the limit is on processor time.
void Re2Matcher::check_work_limit(size_t searched_bytes) {
  constexpr size_t kBytesBetweenClocks = 4 << 20;
  if ((bytes_since_clock_ += searched_bytes) < kBytesBetweenClocks) return;
  bytes_since_clock_ = 0;
  const std::chrono::nanoseconds now = thread_time();
  if (clock_start_ == 0ns) clock_start_ = now;
  if (now - clock_start_ > time_allowed_) {
    ortx::fail(
        "the pattern reached the work limit on this text; remove alternatives that read far ahead "
        "and then fail");
  }
}

bool Re2Matcher::run_re2(std::string_view text, Range part, bool is_the_match, Range* groups,
                         size_t count) {
  check_work_limit(part.size());
  const RE2::Anchor anchor = is_the_match ? RE2::ANCHOR_BOTH : RE2::UNANCHORED;
  pieces_.resize(count);
  if (!re2_->Match(text, part.begin, part.end, anchor, pieces_.data(), count)) return false;
  for (size_t i = 0; i < count; ++i) {
    const size_t begin = pieces_[i].data() ? pieces_[i].data() - text.data() : Range::kUnset;
    groups[i] = {begin, begin + pieces_[i].size()};
  }
  return true;
}

}  // namespace strings
