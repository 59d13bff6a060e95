#include "runtime/shim/LaunchLog.h"

#include "runtime/format/KernelName.h"

namespace roofline {

LaunchLog::Known &LaunchLog::kernelOf(std::string_view Symbol) {
  if (auto Found = Kernels.find(Symbol); Found != Kernels.end())
    return Found->second;
  Known New;
  New.Name = portableKernelName(Symbol);
  if (auto Row = Table.find(New.Name); Row != Table.end())
    New.Layout = &Row->second;
  return Kernels.emplace(Symbol, std::move(New)).first->second;
}

void LaunchLog::noteLaunch(uint32_t Correlation, std::string_view Symbol,
                           const LaunchSize &Size, LaunchArguments Arguments) {
  constexpr size_t MostBytes = 16 << 20, BytesPerEntry = 96, MostSizes = 64;
  std::scoped_lock Held(Lock);
  Known &Of = kernelOf(Symbol);
  if (!Of.Layout || Of.Arguments == Known::Unreadable)
    return;
  std::optional<std::string> Values =
      copyScalars(*Of.Layout, Arguments, Of.Arguments == Known::Untried);
  Of.Arguments = Values ? Known::Readable : Known::Unreadable;
  if (!Values)
    return;
  if (Of.LastValues.size() == MostSizes && !Of.LastValues.contains(Size))
    Of.LastValues.erase(Of.LastValues.begin());
  Of.LastValues[Size] = *Values;

  PendingBytes +=
      Order.emplace_back(Correlation, BytesPerEntry + Values->size()).second;
  Pending.insert_or_assign(Correlation, Waiting{&Of, Size, std::move(*Values)});
  for (; PendingBytes > MostBytes; Order.pop_front()) {
    Pending.erase(Order.front().first);
    PendingBytes -= Order.front().second;
  }
}

LaunchLog::Match LaunchLog::claim(uint32_t Correlation, std::string_view Symbol,
                                  const LaunchSize &Size, bool IsDirect) {
  std::scoped_lock Held(Lock);
  Known &Of = kernelOf(Symbol);
  if (!IsDirect) {
    auto Last = Of.LastValues.find(Size);
    return Last == Of.LastValues.end()
               ? Match{&Of}
               : Match{&Of, ArgumentSource::Earlier, Last->second};
  }
  // A kernel that another one launches may carry that one's number.
  auto Found = Pending.find(Correlation);
  if (Found == Pending.end() || Found->second.Of->Layout != Of.Layout ||
      Found->second.Size != Size)
    return {&Of};
  auto Entry = Pending.extract(Found);
  for (; !Order.empty() && !Pending.contains(Order.front().first);
       Order.pop_front())
    PendingBytes -= Order.front().second;
  return {&Of, ArgumentSource::Launch, std::move(Entry.mapped().Values)};
}

} // namespace roofline
