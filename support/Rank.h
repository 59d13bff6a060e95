#ifndef ROOFLINE_SUPPORT_RANK_H
#define ROOFLINE_SUPPORT_RANK_H

#include <functional>
#include <map>

namespace roofline {

/// Puts the item with the largest key first, and keeps the order of equal ones.
/// std::stable_sort of libstdc++ 12 draws a warning from clang.
template <typename Items, typename KeyOf> void rankBy(Items &All, KeyOf Key) {
  using Item = typename Items::value_type;
  std::multimap<std::decay_t<std::invoke_result_t<KeyOf, Item &>>, Item,
                std::greater<>>
      Ranked;
  for (Item &Each : All) {
    auto Own = std::invoke(Key, Each);
    Ranked.emplace(Own, std::move(Each));
  }
  All.clear();
  for (auto &Entry : Ranked)
    All.push_back(std::move(Entry.second));
}

} // namespace roofline

#endif
