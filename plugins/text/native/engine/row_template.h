// What post-processors make of one text or a pair: where the special tokens go, and the type ids.
#pragma once

#include <vector>

#include "description.h"
#include "tokens.h"

namespace text {

class RowTemplate {
 public:
  // How to leave spaces out of a token's offsets.
  struct Trim {
    bool keep_prefix_space;
    bool is_at_front;  // No special token comes before the text yet.
  };
  struct Item {
    TemplateItem::Kind kind;
    uint32_t type_id;
    uint32_t id = 0;  // Of a special token.
    std::vector<Trim> trims = {};

    Range offsets(const Place& place, bool is_first_token) const;
  };

  RowTemplate(const std::vector<PostProcessorStep>& steps, bool is_pair, bool add_special_tokens);

  void leave_out(uint32_t special_id);

  const std::vector<Item>& items() const { return items_; }
  size_t count(TemplateItem::Kind kind) const { return counts_[kind]; }

 private:
  std::vector<Item> items_;
  size_t counts_[3] = {};
};

}  // namespace text
