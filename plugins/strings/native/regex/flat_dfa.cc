#include "flat_dfa.h"

#include <re2/prog.h>
#include <re2/re2.h>
#include <re2/regexp.h>

#include <algorithm>

namespace strings {
namespace {

constexpr int64_t kMaxBuildBytes = 8 << 20;

std::unique_ptr<re2::Prog> compile(const std::string& pattern) {
  const auto flags = static_cast<re2::Regexp::ParseFlags>(RE2::Options().ParseFlags());
  re2::RegexpStatus status;
  re2::Regexp* parsed = re2::Regexp::Parse(pattern, flags, &status);
  if (!parsed) return nullptr;
  std::unique_ptr<re2::Prog> program(parsed->CompileToProg(kMaxBuildBytes));
  parsed->Decref();
  return program;
}

// RE2 has a special state for "all the rest matches", which BuildEntireDFA cannot handle.
bool may_match_any_rest(re2::Prog& program) {
  for (int i = 0; i < program.size(); ++i) {
    if (program.inst(i)->opcode() == re2::kInstAltMatch) return true;
  }
  return false;
}

}  // namespace

bool FlatDfa::Automaton::build(const std::string& pattern) {
  const std::unique_ptr<re2::Prog> program = compile(pattern);
  if (!program || may_match_any_rest(*program)) return false;
  std::copy_n(program->bytemap(), columns.size(), columns.begin());
  end_of_text_column = program->bytemap_range();
  const size_t width = end_of_text_column + 1;

  // RE2 numbers the dead state -1 and the start 0.
  std::vector<int> targets(width, -1);
  std::vector<bool> is_match{false};
  bool complete = true;
  program->BuildEntireDFA(re2::Prog::kFirstMatch, [&](const int* row, bool match) {
    complete &= row != nullptr;
    if (row) targets.insert(targets.end(), row, row + width);
    is_match.push_back(match);
  });
  if (!complete || is_match.size() == 1) return false;

  const size_t stride = (width + 2) & ~size_t{1};
  const auto state = [&](int id) -> State { return (id + 1) * stride + is_match[id + 1]; };
  next.resize(is_match.size() * stride);
  for (size_t i = width; i < targets.size(); ++i) {
    next[state(i / width - 1) + i % width] = state(targets[i]);
  }
  start = state(0);
  return true;
}

std::unique_ptr<FlatDfa> FlatDfa::build(const std::string& pattern) {
  // The empty group keeps RE2 from taking a final $ out of the automaton.
  const std::string body = "(?:" + pattern + ")()";
  auto dfa = std::make_unique<FlatDfa>();
  if (!dfa->at_start_.build("\\A" + body) || !dfa->after_byte_.build("\\A\\C" + body)) {
    return nullptr;
  }
  dfa->anywhere_.build("\\A\\C\\C*?" + body);
  const Automaton &first = dfa->at_start_, &automaton = dfa->after_byte_;
  for (int byte = 0; byte < 256; ++byte) dfa->may_start_[byte] = first.step(first.start, byte) != 0;
  for (int before = 0; before < 256; ++before) {
    const State state = dfa->state_after_[before] = automaton.step(automaton.start, before);
    for (int byte = 0; byte < 256; ++byte)
      dfa->may_start_[byte] |= automaton.step(state, byte) != 0;
  }
  return dfa;
}

inline size_t FlatDfa::Automaton::run(State state, std::string_view text, size_t& at) const {
  size_t end = Range::kUnset;
  for (; state != 0; ++at) {
    if (at == text.size()) return ends_match(state) ? at : end;
    state = step(state, text[at]);
    end = state & 1 ? at : end;
  }
  return end;
}

inline size_t FlatDfa::try_start(std::string_view text, size_t& at, size_t& last_tried) const {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  if (at == 0) return at_start_.run(at_start_.start, text, at);
  State state = state_after_[bytes[at - 1]];
  // A later start that would be dead, or in this same state, fails if this one does. Passing over
  // those keeps \w+@ from reading a word once for each of its letters.
  for (; at < text.size(); ++at) {
    const State next = after_byte_.step(state, bytes[at]);
    const State fresh = after_byte_.step(state_after_[bytes[at - 1]], bytes[at]);
    if ((next & 1) | (next == 0) | ((fresh != next) & (fresh != 0))) break;
    state = next;
    last_tried = at;
  }
  return after_byte_.run(state, text, at);
}

bool FlatDfa::may_match_after(std::string_view text, size_t position) const {
  if (anywhere_.next.empty()) return true;
  State state = anywhere_.start;
  for (char byte : text.substr(position)) {
    state = anywhere_.step(state, byte);
    if (state & 1) return true;
  }
  return anywhere_.ends_match(state);
}

Range FlatDfa::find(std::string_view text, size_t from, ptrdiff_t& allowance) const {
  bool match_lies_ahead = false;
  for (size_t begin = from; begin <= text.size() && allowance >= 0; ++begin) {
    while (begin < text.size() && !may_start_[static_cast<uint8_t>(text[begin])]) ++begin;
    size_t at = begin;
    const size_t start = begin, end = try_start(text, at, begin);
    if (end != Range::kUnset) {
      allowance -= at - end;
      return {start, end};
    }
    allowance -= at - begin;
    // Where starts fail, most strings have no match at all, and one pass shows that sooner.
    if (!match_lies_ahead && !may_match_after(text, begin)) break;
    match_lies_ahead = true;
  }
  return {};
}

}  // namespace strings
