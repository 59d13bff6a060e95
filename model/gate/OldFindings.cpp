#include "model/gate/OldFindings.h"

using namespace llvm;

namespace roofline {

std::multiset<std::string>
findingsLeftTo(const KernelReport &Heir,
               ArrayRef<const BaselineKernel *> Unpaired, SeenFiles Covers) {
  // The first call of each is the innermost.
  std::set<std::pair<StringRef, StringRef>> Functions;
  for (const LaunchReport &Launch : Heir.Launches)
    for (const HostCall &Call : ArrayRef(Launch.Call.CalledIn).take_front(1))
      Functions.emplace(Call.File, StringRef(Call.Function).split(" < ").first);
  std::multiset<std::string> Findings;
  for (const BaselineKernel *Old : Unpaired)
    if ((Old->Name == Heir.DisplayName && Covers(Old->File)) ||
        any_of(Old->Launches, [&](const BaselineLaunch &Launch) {
          return any_of(Launch.Call.CalledIn, [&](const HostCall &Call) {
            return Functions.contains(
                {Call.File, StringRef(Call.Function).split(" < ").first});
          });
        }))
      Findings.insert(Old->Findings.begin(), Old->Findings.end());
  return Findings;
}

std::vector<bool> matchFindings(ArrayRef<Finding> Findings,
                                std::multiset<std::string> Spare,
                                function_ref<bool(const Location &)> IsEdited) {
  SmallVector<size_t> Order, Suspects;
  for (size_t Index = 0; Index < Findings.size(); ++Index) {
    const Finding &Found = Findings[Index];
    // Asking for edits runs git.
    bool HasRivals =
        !Spare.empty() && count_if(Findings, [&](const Finding &Other) {
                            return Other.Rule == Found.Rule;
                          }) > 1;
    (HasRivals && IsEdited(Found.Where) ? Suspects : Order).push_back(Index);
  }
  Order.append(Suspects);
  std::vector<bool> IsOld(Findings.size());
  for (bool Exactly : {true, false})
    for (size_t Index : Order) {
      const Finding &Found = Findings[Index];
      if (auto Same = Exactly ? Spare.find(keyOf(Found))
                              : Spare.lower_bound(Found.Rule);
          !IsOld[Index] && Same != Spare.end() &&
          StringRef(*Same).split(' ').first == Found.Rule) {
        IsOld[Index] = true;
        Spare.erase(Same);
      }
    }
  return IsOld;
}

} // namespace roofline
