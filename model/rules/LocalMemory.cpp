#include "model/rules/Waste.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkLocalMemory(const RuleInput &In) {
  if (!workloadOf(In) || workloadOf(In)->Uses.IsStackless)
    return {};
  const Breakdown &Detail = *In.Launch.Detail;
  auto Declared = [&](const AccessCost &Access) {
    return find_if(Detail.LocalArrays, [&](const LocalArray &Array) {
      return Array.Name == Access.Array;
    });
  };
  std::set<StringRef> Guessed;
  for (const AccessCost &Access : Detail.Accesses)
    if (Access.Space == Storage::Local && Access.OnGuess)
      Guessed.insert(Access.Array);
  std::vector<Waste> All = groupByArray(Detail, [&](const AccessCost &Access) {
    return Access.Space == Storage::Local && !Guessed.contains(Access.Array) &&
           !Declared(Access)->InLibrary;
  });
  for (Waste &W : All) {
    for (const AccessCost *Access : W.Accesses) {
      W.L1 += l1Load(Detail.Units, Access->Requests, Access->Transactions);
      W.Requests += Access->Requests.toDouble();
    }
    const ArrayTraffic &Array =
        *Detail.array(W.Accesses[0]->Array, Storage::Local);
    W.L2 = Array.L2Bytes.toDouble();
    W.Dram = Array.DramBytes.toDouble();
    W.IsSevere = true;
  }

  return reportWaste(In, All, [&](const Waste &W) -> Finding {
    const AccessCost &Busiest = *W.Accesses.front();
    const LocalArray &Array = *Declared(Busiest);
    bool IsIndexed = !Array.IndexedAt.File.empty();
    return {
        "", IsIndexed ? Array.IndexedAt : Busiest.Where,
        formatv("{0} ({1} bytes) is in local memory, not in registers, as {2}",
                Array.Name.empty()
                    ? "a temporary"
                    : "the per-thread array '" + Array.Name + "'",
                Array.Bytes,
                IsIndexed ? "this subscript is not known at compile time"
                          : "it is too large")};
  });
}

} // namespace roofline
