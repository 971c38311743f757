#include "row_template.h"

namespace text {
namespace {

using Item = RowTemplate::Item;
// Post-processors pass on a list of groups, which are only joined at the end.
using Groups = std::vector<std::vector<Item>>;

Groups apply_template(const PostProcessorStep& step, const Groups& groups, bool add_special) {
  if (groups.size() != 1 && groups.size() != 2) {
    ortx::fail("a TemplateProcessing that follows another is not supported; merge the two");
  }
  Groups result;
  for (const TemplateItem& item : groups.size() == 1 ? step.single : step.pair) {
    if (item.kind == TemplateItem::kSpecial) {
      if (!add_special) continue;
      result.emplace_back();
      for (uint32_t id : item.ids) result.back().push_back({item.kind, item.type_id, id});
    } else if (static_cast<size_t>(item.kind) < groups.size()) {
      for (Item& each : result.emplace_back(groups[item.kind])) each.type_id = item.type_id;
    } else {
      ortx::fail("the template for a single text uses the second text of a pair; remove its $B");
    }
  }
  return result;
}

void add_ends(const PostProcessorStep& step, Groups& groups, bool add_special) {
  const bool is_roberta = step.kind == PostProcessorStep::kRoberta;
  for (size_t i = 0; i < groups.size(); ++i) {
    std::vector<Item>& group = groups[i];
    for (Item& item : group) item.type_id = is_roberta ? 0 : item.type_id;
    if (!add_special) continue;
    if (i == 0 || is_roberta) {
      group.insert(group.begin(), {TemplateItem::kSpecial, 0, i == 0 ? step.cls : step.sep});
    }
    group.push_back({TemplateItem::kSpecial, i > 0 && !is_roberta, step.sep});
  }
}

}  // namespace

RowTemplate::RowTemplate(const std::vector<PostProcessorStep>& steps, bool is_pair,
                         bool add_special_tokens) {
  Groups groups = {{{TemplateItem::kFirst, 0}}};
  if (is_pair) groups.push_back({{TemplateItem::kSecond, 1}});
  for (const PostProcessorStep& step : steps) {
    if (step.kind == PostProcessorStep::kTemplate) {
      groups = apply_template(step, groups, add_special_tokens);
    } else if (step.kind != PostProcessorStep::kTrimOffsets) {
      add_ends(step, groups, add_special_tokens);
    } else {
      for (std::vector<Item>& group : groups) {
        for (Item& item : group) item.trims.push_back({step.keep_prefix_space, &item == &group[0]});
      }
    }
    if (groups.size() > kMaxComponents)
      ortx::fail("a template has over ", kMaxComponents, " parts");
  }
  for (const std::vector<Item>& group : groups) {
    for (const Item& item : group) ++counts_[items_.emplace_back(item).kind];
  }
}

void RowTemplate::leave_out(uint32_t special_id) {
  const auto end = std::remove_if(items_.begin(), items_.end(), [&](const Item& item) {
    return item.kind == TemplateItem::kSpecial && item.id == special_id;
  });
  counts_[TemplateItem::kSpecial] -= items_.end() - end;
  items_.erase(end, items_.end());
}

Range RowTemplate::Item::offsets(const Place& place, bool is_first_token) const {
  auto [begin, end] = place.range;
  for (const Trim& trim : trims) {
    const bool is_first = (is_first_token && trim.is_at_front) || begin == 0;
    const bool keeps_space = is_first && trim.keep_prefix_space && place.leading_spaces == 1;
    if (place.leading_spaces > 0)
      begin = std::min(begin + (keeps_space ? 0 : place.leading_spaces), end);
    if (place.trailing_spaces > 0 && end >= place.trailing_spaces) {
      end = std::max(end - place.trailing_spaces, begin);
    }
  }
  return {begin, end};
}

}  // namespace text
