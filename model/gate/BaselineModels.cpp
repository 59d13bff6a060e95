#include "model/gate/BaselineModels.h"

#include "model/rules/Rules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

void BaselineModels::selectGpu(StringRef GpuName) {
  ModelsByFile.clear();
  for (const BaselineKernel &Old : Stored.Kernels)
    if (Old.GpuName == GpuName)
      for (StringRef File : {StringRef(Old.File), StringRef()})
        ModelsByFile[File].insert(Old.Model);
}

std::set<int> BaselineModels::modelsOf(StringRef File) const {
  for (StringRef Key : {File, StringRef()})
    if (auto Found = ModelsByFile.find(Key); Found != ModelsByFile.end())
      return Found->second;
  return {Stored.Model};
}

bool BaselineModels::noteModels(std::set<int> Models) {
  Models.erase(CurrentModel);
  if (IsReplaced)
    return false;
  OtherModels.insert(Models.begin(), Models.end());
  return !Models.empty();
}

bool BaselineModels::isComparable(const std::set<int> &Models,
                                  StringRef Subject,
                                  bool IsKernelEdited) const {
  return IsReplaced || all_of(Models, [&](int Model) {
           Comparability How = comparability(Model, Subject);
           return How == Comparability::Unchanged ||
                  (How == Comparability::Corrected && IsKernelEdited);
         });
}

std::string BaselineModels::describeUncompared() const {
  constexpr size_t MostNamed = 3;
  SmallVector<StringRef> Subjects{DramFigure,     L2Figure,   L1Figure,
                                  SharedFigure,   TimeFigure, NewFp64Rule,
                                  NowUnknownRule, KernelsSeen};
  for (const Rule &Each : allRules())
    Subjects.push_back(Each.Name);
  SmallVector<StringRef> Never, Unedited;
  for (StringRef Subject : Subjects)
    if (!isComparable(OtherModels, Subject, false))
      (isComparable(OtherModels, Subject, true) ? Unedited : Never)
          .push_back(Subject);
  if (Never.size() == Subjects.size())
    return "nothing can fail";
  SmallVector<std::string> Parts;
  if (!Unedited.empty())
    Parts.push_back((Never.size() + Unedited.size() == Subjects.size()
                         ? "a kernel can fail"
                         : join(Unedited, ", ") + " can fail") +
                    std::string(" only where this change edits it"));
  if (!Never.empty())
    Parts.push_back(
        (Never.size() > MostNamed
             ? formatv("{0} and {1} more", Never[0], Never.size() - 1).str()
             : join(Never, ", ")) +
        " cannot fail");
  return join(Parts, ", and ");
}

std::optional<std::string> BaselineModels::explain() const {
  if (OtherModels.empty())
    return std::nullopt;
  bool IsNewer = *OtherModels.rbegin() > CurrentModel;
  return formatv("the baseline was counted by model {0:$[ and ]}, and this "
                 "roofline has model {1}, so {2}; {3}",
                 make_range(OtherModels.begin(), OtherModels.end()),
                 CurrentModel, describeUncompared(),
                 IsNewer ? "use a newer roofline"
                         : "run 'roofline check --update-baseline'")
      .str();
}

} // namespace roofline
