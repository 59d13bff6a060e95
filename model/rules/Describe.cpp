#include "model/rules/Describe.h"

#include "model/Minimum.h"
#include "model/report/Labels.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::string describeKernel(const KernelReport &Kernel,
                           const LaunchReport &Launch) {
  const std::string &Shape = Launch.Call.Name;
  return "kernel '" + Kernel.shortName() + "'" +
         (Shape.empty() ? "" : " in shape '" + Shape + "'");
}

std::string describeVerdict(const KernelReport &Kernel,
                            const LaunchReport &Launch, StringRef GpuName) {
  const Verdict &V = Launch.Result;
  std::string Subject = describeKernel(Kernel, Launch);
  if (V.Bound == Boundedness::Unknown)
    return formatv("{0} has no verdict on {1}: {2}", Subject, GpuName,
                   V.Reason);
  if (V.Bound == Boundedness::Depends)
    return formatv("whether {0} is memory-bound on {1} depends on {2}", Subject,
                   GpuName, V.Reason);
  return formatv("{0} is {1}-bound on {2}: {3}, {4} ridge is {5}", Subject,
                 nameOf(V.Bound), GpuName,
                 V.Intensity ? rounded(*V.Intensity) + " FLOP/byte"
                             : "no DRAM traffic",
                 PrecisionNames[V.Dominant], rounded(V.Ridge));
}

Note aboutLaunch(const KernelReport &Kernel, const LaunchReport &Launch,
                 const Twine &Predicate) {
  bool HasOrigin = !Launch.Call.Origin.File.empty();
  return {HasOrigin ? Launch.Call.Origin : Kernel.Where,
          formatv("{0} launch ({1}) {2}", HasOrigin ? "this" : "a",
                  describeSizes(Launch.Call), Predicate.str())};
}

std::vector<Note> explainLaunch(const KernelReport &Kernel,
                                const LaunchReport &Launch) {
  if (Launch.Result.Bound == Boundedness::Unknown)
    return {};
  const Counts &Work = Launch.Work;
  Integer Flops = total(Work.Flops), Machine = total(Work.MachineFlops);
  Roof Lowest = Launch.lowestRoof();
  std::vector<Note> Notes{aboutLaunch(
      Kernel, Launch,
      formatv("does {0}{1} over {2}: at least {3} from a cold cache{4}",
              amount(Flops, "FLOP"),
              Machine == Flops
                  ? ""
                  : " (" + amount(Machine, "FLOP") + " in instructions)",
              amount(Work.DramBytes, "B"),
              withUnit(minimumSeconds(Launch), "s"),
              isClassicRoof(Lowest.Name)
                  ? ""
                  : ", limited by " + describeLimiter(Lowest.Name).str()))};
  // One is enough to show that the figures are guesses; the report has all.
  if (const Assumption *Guess = Work.first(Assumption::Data))
    Notes.push_back({Guess->Where, Guess->Message});
  return Notes;
}

StringRef describeCause(TimeCause Which) {
  constexpr StringRef Phrases[] = {"DRAM",
                                   "the last-level cache",
                                   "L2",
                                   "L1",
                                   "shared memory",
                                   "constant memory",
                                   "atomics",
                                   "register spills",
                                   "arithmetic",
                                   "special functions",
                                   "integer division",
                                   "other instructions",
                                   "idle lanes",
                                   "memory latency",
                                   "dependent instructions",
                                   "barriers",
                                   "starting blocks",
                                   "idle SMs",
                                   "the launch"};
  static_assert(std::size(Phrases) == TimeCauseNames.size());
  return Phrases[static_cast<size_t>(Which)];
}

std::string describeCauses(const Prediction &Time) {
  constexpr size_t MostNamed = 3;
  constexpr double Notable = 0.05;
  std::string Text;
  for (const TimeShare &Each : ArrayRef(Time.Causes).take_front(MostNamed))
    if (double Share = Each.Seconds / Time.Seconds; Share >= Notable)
      Text += formatv("{0}{1} ({2}%)", Text.empty() ? "" : ", ",
                      describeCause(Each.Cause), rounded(100 * Share));
  return Text;
}

std::string describeOccupancy(const Occupancy &Held) {
  std::string Text =
      formatv("{0} of {1} warps an SM, limited by {2}; {3} registers",
              Held.WarpsPerSm, Held.MostWarpsPerSm,
              Held.LimitedBy == OccupancyLimit::Shared ? "shared memory"
                                                       : nameOf(Held.LimitedBy),
              Held.Registers);
  if (Held.SpillBytes != 0)
    Text += formatv(" and {0} bytes of spills", Held.SpillBytes);
  Text += Held.IsEstimate   ? " (estimated)"
          : Held.IsFromLlvm ? " (LLVM)"
                            : " (ptxas)";
  if (Held.SharedBytes != 0)
    Text += formatv(", {0} bytes shared", Held.SharedBytes);
  return Text;
}

StringRef describeLimiter(Limiter Which) {
  constexpr StringRef Phrases[] = {
      "DRAM",          "arithmetic",        "L2",     "L1",
      "shared memory", "instruction issue", "latency"};
  return Phrases[static_cast<size_t>(Which)];
}

std::string describeArray(StringRef Name, Storage Space) {
  return Name.empty() ? nameOf(Space).str() + " memory"
                      : "'" + spokenName(Name) + "'";
}

std::string describeAccess(const AccessCost &Access) {
  return (Access.IsWrite ? "store to " : "load from ") +
         describeArray(Access.Array, Access.Space);
}

} // namespace roofline
