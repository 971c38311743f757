// The compiled patterns of one node, so that a pattern which arrives as an input is compiled once.
#pragma once

#include <algorithm>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace strings {

// A matcher serves one thread at a time: threads that share an RE2 queue for its lock. So a thread
// borrows one that is idle, or compiles another.
template <typename Matcher>
class MatcherCache {
  struct Entry {
    template <typename... Options>
    explicit Entry(std::string_view source, const Options&... options)
        : pattern(source), matcher(source, options...) {}

    std::string pattern;
    Matcher matcher;
  };

 public:
  class Loan {
   public:
    Loan(MatcherCache& cache, std::list<Entry> entry) : cache_(cache), entry_(std::move(entry)) {}
    Loan(const Loan&) = delete;
    ~Loan() { cache_.take_back(entry_); }

    Matcher& operator*() { return entry_.front().matcher; }
    Matcher* operator->() { return &entry_.front().matcher; }

   private:
    MatcherCache& cache_;
    std::list<Entry> entry_;
  };

  // `options` go to the matcher's constructor, and must be the same in every call.
  template <typename... Options>
  Loan borrow(std::string_view pattern, const Options&... options) {
    std::list<Entry> entry;
    {
      const std::lock_guard lock(mutex_);
      const auto found = std::find_if(idle_.begin(), idle_.end(),
                                      [&](const Entry& idle) { return idle.pattern == pattern; });
      if (found != idle_.end()) entry.splice(entry.begin(), idle_, found);
    }
    if (entry.empty()) entry.emplace_back(pattern, options...);
    return {*this, std::move(entry)};
  }

 private:
  void take_back(std::list<Entry>& entry) {
    static const size_t capacity = 16 + std::thread::hardware_concurrency();
    const std::lock_guard lock(mutex_);
    idle_.splice(idle_.begin(), entry);
    if (idle_.size() > capacity) idle_.pop_back();
  }

  std::mutex mutex_;
  std::list<Entry> idle_;  // The last one used comes first.
};

}  // namespace strings
