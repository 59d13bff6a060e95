#include "tools/html/Overview.h"

#include "model/rules/Rules.h"
#include "support/Paths.h"
#include "support/Rank.h"
#include "support/Units.h"
#include "tools/predict/ProgramView.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {
namespace {

/// A kernel, or something else that a program spends time on.
struct Consumer {
  std::string Name;
  double Seconds;
  const RankedKernel *Kernel = nullptr;
};

std::vector<Consumer> consumersOf(const GpuKernels<AnyKernel> &OnGpu,
                                  ArrayRef<RankedKernel> Kernels) {
  std::vector<Consumer> All;
  for (const RankedKernel &Each : Kernels)
    if (Each.Seconds)
      All.push_back({Each.info().shortName(), *Each.Seconds, &Each});
  if (const std::optional<Program> &Whole = OnGpu.Predicted) {
    for (const CopyTotal &Each : Whole->Copies)
      All.push_back({describeMovement(Each.Kind).str(), Each.Seconds});
    All.push_back({"libraries, at their roofs", Whole->LibrarySeconds});
    All.push_back({"launch overhead", Whole->LaunchSeconds});
  }
  erase_if(All, [](const Consumer &Each) { return Each.Seconds <= 0; });
  rankBy(All, &Consumer::Seconds);
  return All;
}

std::string describeBasis(const GpuKernels<AnyKernel> &OnGpu,
                          ArrayRef<RankedKernel> Kernels, double Total) {
  std::string Text =
      isMeasured(OnGpu) ? "Measured: " + withUnit(Total, "s") + " in kernels."
      : OnGpu.Predicted
          ? "Predicted: " + withUnit(Total, "s") + " for the whole run."
      : any_of(Kernels, std::mem_fn(&RankedKernel::HasCalls))
          ? "Predicted for the calls that were recorded, and for one call of "
            "any other launch."
          : "Predicted for one call of each launch, as the source does not say "
            "how often they run.";
  if (auto Guessed = count_if(Kernels, std::mem_fn(&RankedKernel::IsGuessed)))
    Text += formatv(" Kernels at guessed sizes (*): {0}.", Guessed);
  if (auto Untimed =
          count_if(Kernels, [](const auto &Each) { return !Each.Seconds; }))
    Text += formatv(" Kernels with no time, which are left out: {0}.", Untimed);
  return Text;
}

void writeConsumers(std::vector<Consumer> All, double Total, Markup &Page) {
  constexpr size_t MostRows = 10;
  if (All.size() > MostRows) {
    Consumer Rest{utostr(All.size() - MostRows + 1) + " more", 0};
    for (const Consumer &Each : drop_begin(All, MostRows - 1))
      Rest.Seconds += Each.Seconds;
    All.resize(MostRows);
    All.back() = Rest;
  }
  double Longest = std::max(All.front().Seconds, All.back().Seconds);
  Page.within("table class=\"bars consumers\"", [&] {
    for (const Consumer &Each : All)
      Page.within("tr", [&] {
        Page.within("td", [&] {
          if (Each.Kernel)
            Page.link(Each.Kernel->Number,
                      Each.Name + (Each.Kernel->IsGuessed ? " *" : ""));
          else
            Page.text(Each.Name);
        });
        Page.within("td", [&] {
          Page.within("span class=\"bar\"", [&] {
            (Each.Kernel ? Each.Kernel->Causes : CauseGroups())
                .writeSegments(Each.Seconds / Longest, Page);
          });
        });
        Page.element("td", withUnit(Each.Seconds, "s"));
        Page.element("td", asPercent(Each.Seconds / Total));
      });
  });
}

struct Improvement {
  /// In seconds; what they are ranked by.
  double Saved;
  std::string Gain, Message, How;
  const RankedKernel *Kernel = nullptr;
  Location Where;
};

std::string describeSaving(double Saved, double Total) {
  return "saves about " + withUnit(Saved, "s") + ", " +
         asPercent(Saved / Total) + " of the time";
}

/// A finding's gain is that of one launch, so it is only set against the total
/// if the kernel has no other.
std::optional<Improvement> bestFindingOf(const RankedKernel &Kernel,
                                         double Total) {
  const Finding *Best = nullptr;
  for (const Finding &Each : Kernel.info().Findings)
    if (Each.Rule != MemoryBoundRule && Each.SpeedUp > 1 &&
        (!Best || Each.SpeedUp > Best->SpeedUp))
      Best = &Each;
  if (!Best || !Kernel.Seconds)
    return std::nullopt;
  double Saved = *Kernel.Seconds * (1 - 1 / Best->SpeedUp.value_or(1));
  bool IsOnly =
      std::visit([](const auto &Kind) { return Kind.Launches.size() == 1; },
                 *Kernel.Kernel);
  std::string How;
  for (const Note &Each : Best->Notes)
    if (!StringRef(Each.Message).contains("if fixed"))
      How = Each.Message;
  return Improvement{Saved,
                     IsOnly ? describeSaving(Saved, Total)
                            : "a launch gets about " +
                                  rounded(Best->SpeedUp.value_or(1)) +
                                  " times faster",
                     Best->Message,
                     How,
                     &Kernel,
                     Best->Where};
}

std::vector<Improvement> improvementsOf(const GpuKernels<AnyKernel> &OnGpu,
                                        ArrayRef<RankedKernel> Kernels,
                                        double Total) {
  std::vector<Improvement> All;
  bool IsMeasured = isMeasured(OnGpu);
  for (const RankedKernel &Each : Kernels)
    if (std::optional<Improvement> Found = bestFindingOf(Each, Total))
      All.push_back(std::move(*Found));
    else if (const auto *Ran = std::get_if<MeasuredKernel>(Each.Kernel);
             IsMeasured && Ran->Measured.LostNs > 0)
      All.push_back({*Ran->Measured.LostNs * 1e-9,
                     "at its roof, it would take " +
                         withUnit(*Ran->Measured.LostNs * 1e-9, "s") + " less",
                     Ran->Measured.NextStep, "", &Each, Ran->Where});
  if (const std::optional<Program> &Whole = OnGpu.Predicted) {
    for (const Fusion &Each : Whole->Fusions)
      All.push_back({Each.SavedSeconds,
                     describeSaving(Each.SavedSeconds, Total),
                     describeFusion(Each)});
    for (const NeedlessCopy &Each : Whole->NeedlessCopies)
      if (!Each.OnlyZeros)
        All.push_back({Each.Seconds, describeSaving(Each.Seconds, Total),
                       describeCopy(Each)});
  }
  rankBy(All, &Improvement::Saved);
  // The instances of a template share one fix.
  std::set<Location> Seen;
  erase_if(All, [&](const Improvement &Each) {
    return !Each.Where.File.empty() && !Seen.insert(Each.Where).second;
  });
  return All;
}

void writeImprovement(const Improvement &Each, Markup &Page) {
  Page.within("p", [&] {
    if (Each.Kernel) {
      Page.link(Each.Kernel->Number, Each.Kernel->info().shortName() +
                                         (Each.Kernel->IsGuessed ? " *" : ""));
      Page.text(": ");
    }
    Page.element("b", Each.Gain);
  });
  Page.element("p", Each.Message);
  if (!Each.How.empty())
    Page.element("p", Each.How);
  if (!Each.Where.File.empty())
    Page.element("p class=\"quiet\"", shortPath(Each.Where.str()));
}

/// Advice has no price, but that for the largest kernel may be worth more than
/// any finding.
void writeAdviceForLargest(const RankedKernel &Largest, Markup &Page) {
  const auto *Kernel = std::get_if<KernelReport>(Largest.Kernel);
  if (!Kernel || !Largest.Seconds)
    return;
  auto Main = max_element(Kernel->Launches, [](const auto &A, const auto &B) {
    return A.totalSeconds() < B.totalSeconds();
  });
  if (!Main->Advised.empty())
    Page.within("p class=\"advice\"", [&] {
      Page.text("The kernel with the most time is ");
      Page.link(Largest.Number, Kernel->shortName());
      Page.text(": " + Main->Advised.front().Message + ".");
    });
}

} // namespace

void writeOverview(const GpuKernels<AnyKernel> &OnGpu,
                   ArrayRef<RankedKernel> Kernels, Markup &Page) {
  constexpr size_t MostImprovements = 3;
  std::vector<Consumer> Consumers = consumersOf(OnGpu, Kernels);
  if (Consumers.empty())
    return Page.element("p", "No kernel has a time.");
  double Total = 0;
  for (const Consumer &Each : Consumers)
    Total += Each.Seconds;
  std::vector<Improvement> Improvements = improvementsOf(OnGpu, Kernels, Total);
  Page.within("div class=\"cards overview\"", [&] {
    Page.within("section", [&] {
      Page.element("h2", "Where the time goes");
      Page.element("p class=\"quiet\"", describeBasis(OnGpu, Kernels, Total));
      writeConsumers(Consumers, Total, Page);
      if (!isMeasured(OnGpu))
        CauseGroups::writeLegend(Page);
    });
    Page.within("section", [&] {
      Page.element("h2", "Most worth fixing");
      Page.element(
          "p class=\"quiet\"",
          Improvements.empty()
              ? "No finding promises a gain. Each kernel's advice is below."
              : "The gains are predictions.");
      Page.within("ol class=\"improvements\"", [&] {
        for (const Improvement &Each :
             ArrayRef(Improvements).take_front(MostImprovements))
          Page.within("li", [&] { writeImprovement(Each, Page); });
      });
      if (!Kernels.empty())
        writeAdviceForLargest(Kernels.front(), Page);
    });
  });
}

} // namespace roofline
