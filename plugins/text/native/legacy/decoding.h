// What BpeDecoder and TrieDetokenizer share: the bytes of each id, joined row by row.
#pragma once

#include <ortx/kernel.h>

#include <optional>

#include "encoded_texts.h"
#include "engine/decoder.h"

namespace legacy {

class Spellings {
 public:
  void set(uint32_t id, std::string_view bytes) {
    if (id >= places_.size()) places_.resize(id + 1, {text::kNoToken, 0});
    places_[id] = text::range(pool_.size(), pool_.size() + bytes.size());
    pool_.room(0);
    pool_.append(bytes);
  }

  // The bytes are followed by padding.
  std::optional<std::string_view> operator[](int64_t id) const {
    if (static_cast<uint64_t>(id) >= places_.size() || places_[id].begin == text::kNoToken) {
      return std::nullopt;
    }
    return text::slice(pool_.view(), places_[id]);
  }

 private:
  text::Buffer<char> pool_;
  std::vector<text::Range> places_;
};

// decode(ids, scratch) returns one row's text; the scratch's tokens are empty when it is called.
template <typename Decode>
void decode_rows(const ortx::Context& context, ortx::Tensor<int64_t> ids,
                 ortx::Output<ortx::String> result, const Decode& decode) {
  if (ids.rank() == 0) ortx::fail("ids must have shape [..., tokens], not []");
  const ortx::StringWriter writer = ids.rank() == 1
                                        ? result.allocate({1})
                                        : result.allocate({ids.shape().data(), ids.rank() - 1});
  const size_t width = ids.shape().back(), rows = width == 0 ? 0 : ids.size() / width;
  context.parallel_for(
      rows, text::copying_grain(rows, 4 * ids.size()), [&](size_t begin, size_t end) {
        text::DecoderScratch scratch;
        for (size_t row = begin; row < end; ++row) {
          scratch.tokens.clear();
          writer.set(row, decode(ortx::Span<int64_t>(ids.data() + row * width, width), scratch));
        }
      });
}

}  // namespace legacy
