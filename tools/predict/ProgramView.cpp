#include "tools/predict/ProgramView.h"

#include "support/Rank.h"
#include "support/Units.h"
#include "tools/analyze/TextView.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {
namespace {

/// A row of the table: a kernel, a library's call, or a kind of copy.
struct Spending {
  std::string Name;
  /// The same on every GPU.
  std::string Key;
  std::optional<double> Seconds;
  int64_t Calls = 0;
  std::string Cause, Basis, Remedy;
};

std::string inSeconds(std::optional<double> Seconds) {
  return Seconds ? withUnit(*Seconds, "s") : "?";
}

std::string inBytes(double Bytes) { return withUnit(Bytes, "B"); }

Spending spendingOf(const KernelTotal &Total, const KernelReport &Kernel) {
  Spending Own{Total.Name + (Total.CallsAfterReadBack != 0 ? " *" : ""),
               Total.Symbol, Total.Seconds, Total.Calls, "-"};
  if (Total.UntimedCalls == Total.Calls)
    Own.Seconds.reset();
  auto Main = max_element(Kernel.Launches, [](const auto &A, const auto &B) {
    return A.totalSeconds() < B.totalSeconds();
  });
  if (Main == Kernel.Launches.end())
    return Own;
  if (Main->Predicted && !Main->Predicted->Causes.empty())
    Own.Cause = nameOf(Main->Predicted->Causes[0].Cause);
  Own.Basis = !Main->Call.Refusal.empty()    ? "refused"
              : !Own.Seconds                 ? "not counted"
              : Total.UntimedCalls != 0      ? "partly counted"
              : Total.ExtrapolatedCalls != 0 ? "extrapolated"
                                             : summaryOf(Kernel, *Main).back();
  if (constexpr double Noticeable = 1.001; Total.ProgramSpeedUp >= Noticeable)
    Own.Remedy = formatv("{0}: saves {1:F1}%",
                         StringRef(Total.BestFinding).split('-').second,
                         100 * (1 - 1 / *Total.ProgramSpeedUp));
  return Own;
}

Spending spendingOf(const LibraryTotal &Total) {
  std::string Name = Total.Name;
  if (ArrayRef<int64_t> Shape = Total.Shape; !Shape.empty())
    Name += " " + join(map_range(Shape.take_front(3), itostr), "x") +
            (Shape.back() > 1 ? ", " + itostr(Shape.back()) + " at once" : "");
  return {Name,
          Name,
          Total.RooflineSeconds,
          Total.Calls,
          !Total.Unit ? "-"
          : Total.Bound == Boundedness::Memory
              ? "dram"
              : PrecisionNames[*Total.Unit].str(),
          Total.RooflineSeconds ? "roofline" : "not counted"};
}

/// The most time first.
std::vector<Spending> spendingOf(const Program &Whole,
                                 ArrayRef<KernelReport> Kernels) {
  std::vector<Spending> All;
  for (auto [Total, Kernel] : zip(Whole.Kernels, Kernels))
    All.push_back(spendingOf(Total, Kernel));
  for (const LibraryTotal &Total : Whole.Libraries)
    All.push_back(spendingOf(Total));
  for (const CopyTotal &Total : Whole.Copies) {
    std::string Name = describeMovement(Total.Kind).str();
    All.push_back(
        {Name + ", " + inBytes(Total.Bytes), Name, Total.Seconds, Total.Calls});
  }
  All.push_back({"launch overhead", "", Whole.LaunchSeconds});
  rankBy(All, &Spending::Seconds);
  return All;
}

const Assumption *failedSampleOf(const KernelReport &Kernel) {
  for (const LaunchReport &Launch : Kernel.Launches)
    for (const Assumption &Each : Launch.Work.Assumptions)
      if (Each.Subject == TheFailedSample)
        return &Each;
  return nullptr;
}

std::string describeMemory(const Program &Whole) {
  return inBytes(Whole.PeakBytes) +
         (Whole.CapacityBytes ? " of " + inBytes(*Whole.CapacityBytes) : "");
}

} // namespace

std::string describeFusion(const Fusion &Pair) {
  return formatv(
      "Fuse '{0}': the second reads '{1}' element for element as the "
      "first writes it. That saves {2} and about {3} in {4} call{5}.",
      join(Pair.Labels, "' with '"), join(Pair.Arrays, "', '"),
      inBytes(Pair.SavedBytes), inSeconds(Pair.SavedSeconds), Pair.Calls,
      Pair.Calls == 1 ? "" : "s");
}

std::string describeCopy(const NeedlessCopy &Copy) {
  constexpr std::array<StringRef, NeedlessNames.size()> Habits{
      "copied to the host and back unchanged",
      "copied to the device and back, and no kernel writes it",
      "copied to the device again unchanged"};
  return formatv(
      "{0} {7} {1}: {2} and about {3} in {4} cop{5}.{6}",
      Copy.Array.empty() ? "An array that no kernel uses"
                         : "'" + Copy.Array + "' of '" + Copy.Kernel + "'",
      Habits[static_cast<size_t>(Copy.Why)], inBytes(Copy.Bytes),
      inSeconds(Copy.Seconds), Copy.Calls, Copy.Calls == 1 ? "y" : "ies",
      Copy.OnlyZeros
          ? " It held only zeros here, so a change that keeps zeros would not "
            "show."
          : "",
      Copy.OnlyZeros ? "seems to be" : "is");
}

std::vector<Row> programRows(const Program &Whole,
                             ArrayRef<KernelReport> Kernels, size_t MostRows) {
  std::vector<Row> Rows{{"kernel", "share", "expected", "calls", "each",
                         "cause", "counts", "best finding, and its gain"}};
  std::vector<Spending> All = spendingOf(Whole, Kernels);
  // What has no time stays, since it may be the largest.
  if (auto Timed =
          find_if(All, [](const Spending &Each) { return !Each.Seconds; });
      static_cast<size_t>(Timed - All.begin()) > MostRows) {
    Spending Rest{itostr(Timed - All.begin() - MostRows + 1) + " more", "", 0};
    auto First = All.begin() + MostRows - 1;
    for (const Spending &Each : make_range(First, Timed)) {
      *Rest.Seconds += *Each.Seconds;
      Rest.Calls += Each.Calls;
    }
    *First = Rest;
    All.erase(First + 1, Timed);
  }
  for (const Spending &Each : All)
    Rows.push_back(
        {Each.Name,
         Each.Seconds > 0
             ? formatv("{0:F1}%", 100 * *Each.Seconds / Whole.deviceSeconds())
                   .str()
             : "-",
         inSeconds(Each.Seconds), Each.Calls == 0 ? "" : itostr(Each.Calls),
         Each.Seconds && Each.Calls != 0
             ? inSeconds(*Each.Seconds / static_cast<double>(Each.Calls))
             : "",
         Each.Cause, Each.Basis, Each.Remedy});
  return Rows;
}

std::vector<std::string> programRemarks(const Program &Whole) {
  constexpr size_t MostOfAKind = 8;
  bool LacksSome =
      any_of(Whole.Kernels,
             [](const KernelTotal &Each) { return Each.UntimedCalls != 0; }) ||
      any_of(Whole.Libraries,
             [](const LibraryTotal &Each) { return !Each.RooflineSeconds; });
  std::vector<std::string> Lines{
      "In all: about " + inSeconds(Whole.Seconds) +
          (Whole.Devices > 1
               ? " on the busiest of " + itostr(Whole.Devices) + " devices"
               : "") +
          (Whole.IsWhole ? "" : " until the run ended") +
          ", without the host's own work" +
          (LacksSome ? " and the calls that are not counted." : "."),
      "Peak device memory: " + describeMemory(Whole) +
          (Whole.PeakBytes > Whole.CapacityBytes.value_or(HUGE_VAL)
               ? ", so the program does not fit."
               : ".")};
  append_range(Lines, map_range(ArrayRef(Whole.Fusions).take_front(MostOfAKind),
                                describeFusion));
  append_range(Lines,
               map_range(ArrayRef(Whole.NeedlessCopies).take_front(MostOfAKind),
                         describeCopy));
  if (Whole.Devices > 1)
    Lines.emplace_back("Each row adds up the calls of all devices.");
  if (Whole.LibrarySeconds > 0)
    Lines.emplace_back("A 'roofline' time is the least that the shape allows; "
                       "the library takes longer.");
  if (any_of(Whole.Kernels, [](const KernelTotal &Each) {
        return Each.CallsAfterReadBack != 0;
      }))
    Lines.emplace_back(
        "* Launched after the host read results back. A real "
        "run may launch it more or less often, or at other sizes.");
  Lines.emplace_back("No GPU ran it, so the program's own timings mean "
                     "nothing, and its results may not either.");
  return Lines;
}

static int64_t untimedCallsOf(const Program &Whole) {
  int64_t Calls = 0;
  for (const KernelTotal &Each : Whole.Kernels)
    Calls += Each.UntimedCalls;
  return Calls;
}

std::vector<Row> programsSideBySide(const StaticReport &R) {
  std::vector<Row> Rows{{"kernel"}};
  Row Total{"in all"}, Memory{"peak memory"};
  std::map<std::string, size_t> Places;
  for (auto [Column, OnGpu] : enumerate(R.Gpus)) {
    Rows[0].push_back(OnGpu.GpuName);
    for (const Spending &Each : spendingOf(*OnGpu.Predicted, OnGpu.Kernels)) {
      auto [Place, IsNew] = Places.try_emplace(Each.Key, Rows.size());
      if (IsNew)
        Rows.emplace_back(R.Gpus.size() + 1, "-")[0] = Each.Name;
      Rows[Place->second][Column + 1] = inSeconds(Each.Seconds);
    }
    // A total that lacks what another has would look faster.
    bool IsShort = any_of(R.Gpus, [&, Own = &OnGpu](const auto &Other) {
      return untimedCallsOf(*Other.Predicted) < untimedCallsOf(*Own->Predicted);
    });
    Total.push_back(IsShort ? "?" : inSeconds(OnGpu.Predicted->Seconds));
    Memory.push_back(describeMemory(*OnGpu.Predicted));
  }
  append_values(Rows, Total, Memory);
  return Rows;
}

static void printTunings(ArrayRef<Tuning> All, raw_ostream &Out) {
  while (!All.empty()) {
    const Tuning &Best = All.front();
    ArrayRef<Tuning> Own = All.take_while([&](const Tuning &Each) {
      return Each.Kernel == Best.Kernel && Each.Key == Best.Key;
    });
    All = All.drop_front(Own.size());
    std::vector<Row> Rows{{"expected", "configuration"}};
    for (const Tuning &Each : Own)
      Rows.push_back({Each.Seconds ? inSeconds(Each.Seconds) : "no time",
                      Each.Configuration});
    Out << '\n'
        << printable("Autotuning '" + Best.Kernel + "'" +
                     (Best.Key.empty() ? "" : " for " + Best.Key))
        << ":\n\n";
    printTable(Rows, "rl", Out);
  }
}

void printPrograms(const StaticReport &R, raw_ostream &Out) {
  constexpr size_t MostRows = 30;
  if (R.Gpus.size() > 1) {
    Out << "Expected times:\n\n";
    printTable(programsSideBySide(R), "l" + std::string(R.Gpus.size(), 'r'),
               Out);
    Out << '\n';
  }
  const auto &First = R.first();
  Out << "Predicted for " << printable(First.GpuName) << ":\n\n";
  printTable(programRows(*First.Predicted, First.Kernels, MostRows), "lrrrrlll",
             Out);
  Out << '\n';
  for (const std::string &Line : programRemarks(*First.Predicted))
    Out << printable(Line) << '\n';
  for (const KernelReport &Kernel :
       ArrayRef(First.Kernels).take_front(MostRows))
    if (const Assumption *Why = failedSampleOf(Kernel))
      Out << printable("For '" + Kernel.shortName() + "', " + Why->Message)
          << ".\n";
  printTunings(First.Predicted->Tunings, Out);
  printFindings(R, Out);
}

} // namespace roofline
