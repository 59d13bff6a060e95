#include "runtime/record/AddressMap.h"

namespace roofline {

uint32_t AddressMap::add(uintptr_t Begin, size_t Bytes) {
  remove(Begin);
  auto Number = static_cast<uint32_t>(ByStart.size() + 1);
  if (!Freed.empty()) {
    Number = Freed.back();
    Freed.pop_back();
  }
  ByStart[Begin] = {Bytes, Number};
  return Number;
}

uint32_t AddressMap::remove(uintptr_t Begin) {
  auto Entry = ByStart.extract(Begin);
  return Entry ? Freed.emplace_back(Entry.mapped().Number) : 0;
}

Place AddressMap::placeOf(uintptr_t Address) const {
  if (auto Next = ByStart.upper_bound(Address); Next != ByStart.begin())
    if (const auto &[Begin, Found] = *std::prev(Next);
        Address - Begin <= Found.Bytes)
      return {Address - Begin, Found.Number};
  return {Address != 0 ? 1U : 0U};
}

} // namespace roofline
