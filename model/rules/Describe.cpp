#include "model/Units.h"
#include "model/rules/Rules.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::string describeVerdict(const KernelReport &Kernel,
                            const LaunchReport &Launch, const Report &Context) {
  const Verdict &V = Launch.Result;
  std::string Subject = "kernel '" + Kernel.shortName() + "'";
  if (!Launch.Call.Name.empty())
    Subject += " in shape '" + Launch.Call.Name + "'";
  if (V.Bound == Boundedness::Unknown)
    return formatv("{0} has no verdict on {1}: {2}", Subject, Context.GpuName,
                   V.Reason);
  if (V.Bound == Boundedness::Depends)
    return formatv("whether {0} is memory-bound on {1} depends on {2}", Subject,
                   Context.GpuName, V.Reason);
  return formatv(
      "{0} is {1}-bound on {2}: {3}, {4} ridge is {5}", Subject,
      BoundednessNames[static_cast<size_t>(V.Bound)], Context.GpuName,
      V.Intensity ? rounded(*V.Intensity) + " FLOP/byte" : "no DRAM traffic",
      PrecisionNames[V.Dominant], rounded(V.Ridge));
}

std::vector<Note> explainLaunch(const KernelReport &Kernel,
                                const LaunchReport &Launch) {
  if (Launch.Result.Bound == Boundedness::Unknown)
    return {};
  const Location &Origin = Launch.Call.Origin;
  const Counts &Work = Launch.Work;
  double Flops = total(Work.Flops).toDouble();
  double Machine = total(Work.MachineFlops).toDouble();
  std::vector<Note> Notes{
      {Origin.File.empty() ? Kernel.Where : Origin,
       formatv("{0} launch ({1}) does {2}{3} over {4}: at least {5} from a "
               "cold cache",
               Origin.File.empty() ? "a" : "this", describeSizes(Launch.Call),
               withUnit(Flops, "FLOP"),
               Machine == Flops
                   ? ""
                   : " (" + withUnit(Machine, "FLOP") + " in instructions)",
               withUnit(Work.DramBytes.toDouble(), "B"),
               withUnit(Launch.Result.leastSeconds(), "s"))}};
  // One is enough to show that the figures are guesses; the report has all.
  if (const Assumption *Guess = Work.first(Assumption::Data))
    Notes.push_back({Guess->Where, Guess->Message});
  return Notes;
}

} // namespace roofline
