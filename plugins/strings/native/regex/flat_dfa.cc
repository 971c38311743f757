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

  const auto state = [&](int id) -> State { return (id + 1) * width * 2 + is_match[id + 1]; };
  next.resize(targets.size());
  std::transform(targets.begin(), targets.end(), next.begin(), state);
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
  const Automaton& automaton = dfa->after_byte_;
  for (int before = 0; before < 256; ++before) {
    const State state = dfa->state_after_[before] = automaton.step(automaton.start, before);
    for (int byte = 0; byte < 256; ++byte)
      dfa->may_start_[byte] |= automaton.step(state, byte) != 0;
  }
  return dfa;
}

inline size_t FlatDfa::Automaton::run(State state, std::string_view text, size_t& at) const {
  size_t end = Range::kUnset;
  for (; at < text.size(); ++at) {
    state = step(state, text[at]);
    if (state == 0) return end;
    end = state & 1 ? at : end;
  }
  return next[(state >> 1) + end_of_text_column] & 1 ? at : end;
}

FlatDfa::Outcome FlatDfa::find(std::string_view text, size_t from, ptrdiff_t& allowance,
                               Range& match) const {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t begin = from; begin <= text.size(); ++begin) {
    if (allowance < 0) return Outcome::kGaveUp;
    size_t at = begin, end;
    if (begin == 0) {
      end = at_start_.run(at_start_.start, text, at);
    } else {
      while (begin < text.size() && !may_start_[bytes[begin]]) ++begin;
      end = after_byte_.run(state_after_[bytes[begin - 1]], text, at = begin);
    }
    if (end != Range::kUnset) {
      allowance -= at - end;
      match = {begin, end};
      return Outcome::kFound;
    }
    allowance -= at - begin;
  }
  return Outcome::kNotFound;
}

}  // namespace strings
