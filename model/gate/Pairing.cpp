#include "model/gate/Pairing.h"

#include "model/report/Labels.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace roofline {

static bool agreeOnVariables(const Launch &A, const Launch &B) {
  return all_of(A.Variables, [&](const auto &Own) {
    auto Other = B.Variables.find(Own.first);
    return Other == B.Variables.end() ||
           toDouble(Other->second) == toDouble(Own.second);
  });
}

bool shareVariable(const Launch &A, const Launch &B) {
  return any_of(A.Variables, [&](const auto &Own) {
    return toDouble(Own.second) > 1 && B.Variables.contains(Own.first);
  });
}

/// Whether they have the same sizes, though arguments may have been renamed.
static bool isSameProblem(const Launch &A, const Launch &B) {
  if (A.Grid != B.Grid || A.Block != B.Block || !agreeOnVariables(A, B))
    return false;
  auto Differing = [](const Launch &Own, const Launch &Other) {
    std::multiset<std::pair<std::string, double>> Values;
    for (const auto &[Name, Value] : Own.Args)
      if (std::isfinite(toDouble(Value)))
        Values.emplace(Other.Args.contains(Name) ? Name : "", toDouble(Value));
    return Values;
  };
  return Differing(A, B) == Differing(B, A);
}

/// Equal for a kernel that has only been renamed or moved.
static std::string figuresKeyOf(const BaselineKernel &Kernel) {
  constexpr double StepsInDoubling = 1e6;
  std::set<std::string> Launches;
  for (const BaselineLaunch &Launch : Kernel.Launches) {
    std::string Text = toString(Launch.Call.Block);
    // The time is rounded in the file, and follows from the rest.
    for (const auto &[Name, Value] : Launch.Values)
      if (Name != TimeFigure)
        Text.append(Name).append(itostr(
            std::lround(StepsInDoubling * std::log2(Value.value_or(0) + 1))));
    Launches.insert(std::move(Text));
  }
  return join(Launches, " ");
}

/// The same for "k<float, 256>" and "k<float, 128>".
static std::string withoutConstants(StringRef Name) {
  StringRef Arguments = Name.split('<').second;
  SmallVector<StringRef> Words;
  SplitString(Arguments, Words, "<>, ");
  erase_if(Words, [](StringRef Word) {
    return isDigit(Word[0]) || Word[0] == '-' || Word == "true" ||
           Word == "false";
  });
  return withoutArguments(Name) + '<' + join(Words, " ");
}

std::vector<const BaselineKernel *>
pairKernels(const GpuKernels<KernelReport> &OnGpu, const Baseline &Before,
            SeenFiles Covers) {
  std::vector<BaselineKernel> Now;
  Now.reserve(OnGpu.Kernels.size());
  for (const KernelReport &Kernel : OnGpu.Kernels)
    Now.push_back(recordOf(Kernel, OnGpu.GpuName));
  std::vector<const BaselineKernel *> Pairs(Now.size());
  std::set<const BaselineKernel *> Taken;

  // Which groups of kernels with one key are paired. The last two take an old
  // kernel only if this run would have seen it.
  enum PairingMode : uint8_t {
    InOrder,
    IfUnique,
    IfUniqueAndGone,
    IfEvenAndGone
  };
  auto PairBy = [&](PairingMode How, auto KeyOf) {
    bool MustBeGone = How == IfUniqueAndGone || How == IfEvenAndGone;
    struct Group {
      std::vector<const BaselineKernel *> Old;
      std::vector<size_t> New;
    };
    std::map<std::string, Group> Groups;
    for (auto [Index, Kernel] : enumerate(Now))
      if (!Pairs[Index])
        Groups[KeyOf(Kernel)].New.push_back(Index);
    for (const BaselineKernel &Old : Before)
      if (!Groups.empty() && Old.GpuName == OnGpu.GpuName &&
          !Taken.contains(&Old) && (!MustBeGone || Covers(Old.File)))
        Groups[KeyOf(Old)].Old.push_back(&Old);
    for (const Group &Alike : make_second_range(Groups))
      if (How == InOrder || (Alike.Old.size() == Alike.New.size() &&
                             (How == IfEvenAndGone || Alike.New.size() == 1)))
        for (auto [Old, New] : zip(Alike.Old, Alike.New))
          Taken.insert(Pairs[New] = Old);
  };
  using Kernel = const BaselineKernel &;
  // Figures are tried before names, since a rename may give one kernel the old
  // name of another.
  PairBy(InOrder, [](Kernel K) {
    return K.File + '\n' + K.Name + K.Signature + figuresKeyOf(K);
  });
  PairBy(InOrder,
         [](Kernel K) { return K.File + '\n' + K.Name + figuresKeyOf(K); });
  PairBy(IfUnique, [](Kernel K) {
    return K.File + '\n' + K.Signature + figuresKeyOf(K);
  });
  // A lambda's name ends in what tells it from the others of its function,
  // which changes as they come and go.
  auto FunctionOf = [](Kernel K) {
    return K.File + '\n' + StringRef(K.Name).split('/').first.str();
  };
  PairBy(InOrder, [&](Kernel K) {
    return FunctionOf(K) + K.Signature + figuresKeyOf(K);
  });
  PairBy(InOrder, [&](Kernel K) { return FunctionOf(K) + figuresKeyOf(K); });
  PairBy(IfUnique, [&](Kernel K) { return FunctionOf(K) + K.Signature; });
  PairBy(InOrder,
         [](Kernel K) { return K.File + '\n' + K.Name + K.Signature; });
  PairBy(IfUnique, [](Kernel K) { return K.File + '\n' + K.Name; });
  PairBy(IfUnique, FunctionOf);
  PairBy(InOrder, [](Kernel K) { return K.Name + '\n' + figuresKeyOf(K); });
  PairBy(InOrder, [](Kernel K) { return K.File + '\n' + figuresKeyOf(K); });
  PairBy(IfUniqueAndGone, [](Kernel K) { return K.Name; });
  PairBy(IfEvenAndGone,
         [](Kernel K) { return K.File + '\n' + withoutConstants(K.Name); });
  PairBy(IfUniqueAndGone, [](Kernel K) {
    std::string Qualified = withoutArguments(K.Name);
    return K.File + '\n' + Qualified.substr(Qualified.rfind(':') + 1);
  });
  PairBy(InOrder, figuresKeyOf);
  return Pairs;
}

static Launch pinOf(Launch Before, const Launch &Now, size_t Index) {
  Before.Name = utostr(Index);
  auto OnlyIn = [](const Launch &Own, const Launch &Other) {
    SmallVector<std::string> Names;
    // Flags and pointers are 0 or 1, and come and go.
    for (const auto &[Name, Value] : Own.Args)
      if (!Other.Args.contains(Name) && toDouble(Value) > 1)
        Names.push_back(Name);
    return Names;
  };
  if (auto Old = OnlyIn(Before, Now), New = OnlyIn(Now, Before);
      Old.size() == 1 && New.size() == 1) {
    Before.Args[New[0]] = Before.Args[Old[0]];
    Before.Args.erase(Old[0]);
  }
  return Before;
}

std::vector<LaunchPair> pairLaunches(const BaselineKernel &Before,
                                     const KernelReport &Now,
                                     bool SeesAllSites) {
  std::vector<LaunchPair> Pairs;
  std::set<const void *> Taken;
  bool IsRetyped =
      Now.Captures.empty() && Before.Signature != parametersIn(Now.Symbol);
  // Launches of one size may differ in their pointers, which a baseline lacks.
  auto MovesTheSame = [](const BaselineLaunch &Old, const LaunchReport &New) {
    Figures Values = figuresOf(New);
    return all_of(std::array{DramFigure, L1Figure}, [&](const char *Name) {
      return Old.Values.at(Name) == Values[Name];
    });
  };
  auto PairIf = [&](auto Fits, bool OnlyUnchanged = false) {
    for (auto [Index, Old] : enumerate(Before.Launches))
      for (const LaunchReport &New : Now.Launches)
        if (!Taken.contains(&Old) && !Taken.contains(&New) &&
            New.Call.Refusal.empty() && Fits(Old.Call, New.Call) &&
            (!OnlyUnchanged || MovesTheSame(Old, New))) {
          Taken.insert({&Old, &New});
          Pairs.push_back({&Old, &New, std::nullopt, IsRetyped});
          if (!isSameProblem(Old.Call, New.Call))
            Pairs.back().Pin = pinOf(Old.Call, New.Call, Index);
        }
  };
  using Call = const Launch &;
  PairIf([](Call A, Call B) { return !A.Name.empty() && A.Name == B.Name; });
  PairIf(isSameProblem, true);
  PairIf(isSameProblem);
  PairIf([](Call A, Call B) {
    return A.Origin.File == B.Origin.File && A.Args == B.Args;
  });
  auto SharedCalls = [](Call A, Call B) {
    return count_if(A.CalledIn, [&](const HostCall &Old) {
      return !Old.File.empty() && any_of(B.CalledIn, [&](const HostCall &New) {
        return New.Function == Old.Function && New.Branch == Old.Branch;
      });
    });
  };
  // Two calls of one launcher share the functions further out.
  PairIf([&](Call A, Call B) {
    return !A.CalledIn.empty() && SharedCalls(A, B) == std::ssize(A.CalledIn);
  });
  PairIf([&](Call A, Call B) { return SharedCalls(A, B) > 0; });
  PairIf([](Call A, Call B) { return A.Origin.File == B.Origin.File; });
  if (SeesAllSites)
    PairIf([](Call, Call) { return true; });
  return Pairs;
}

} // namespace roofline
