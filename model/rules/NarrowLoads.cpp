#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkNarrowLoads(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load)
    return {};
  const Breakdown &Detail = *In.Launch.Detail;
  auto IsNarrow = [&](const AccessCost &Access) {
    return Access.Space == Storage::Global && !Access.OnData &&
           !Access.OnGuess && Access.Stride == Access.Width &&
           Access.Width * threshold::WiderLoads <= Detail.Units.WidestAccess;
  };
  Workload Fixed = *Load;
  const AccessCost *Busiest = nullptr;
  double Narrow = 0;
  for (const AccessCost &Access :
       make_filter_range(Detail.Accesses, IsNarrow)) {
    Integer Fewer = Access.Requests / threshold::WiderLoads;
    Fixed.Memory -= Access.Requests.toDouble() - Fewer.toDouble();
    Fixed.L1Passes -=
        l1Passes(Detail.Units, Access.Requests, Access.Transactions) -
        l1Passes(Detail.Units, Fewer, Access.Transactions);
    Narrow += Access.Requests.toDouble();
    // A store is named only where no load is narrow.
    if ((!Access.IsWrite || Access.Width < int64_t{sizeof(float)}) &&
        (!Busiest || std::pair(!Access.IsWrite, Access.Requests) >
                         std::pair(!Busiest->IsWrite, Busiest->Requests)))
      Busiest = &Access;
  }
  // Data that are read or written again call for shared memory instead.
  const ByMetric<Traffic> &Bytes = In.Launch.Work.Bytes;
  if (!Busiest || Narrow < threshold::NarrowShare * Load->Memory ||
      (Bytes[UniqueBytes].Read != 0 &&
       isAtLeast(Bytes[RequestedBytes].Read, threshold::Reused,
                 Bytes[UniqueBytes].Read)) ||
      Bytes[RequestedBytes].Write.toDouble() >
          threshold::Rewritten * Bytes[UniqueBytes].Write.toDouble())
    return {};

  // Indices and loops are shared among the elements of a vector. A thread with
  // no loop takes over the elements of others, unless that empties the GPU.
  constexpr auto Factor = static_cast<double>(threshold::WiderLoads);
  Fixed.Other *= (1 + 1 / Factor) / 2;
  if (Busiest->Requests.toDouble() >= Factor * Load->warps())
    scaleWaits(Fixed,
               {WaitPath::Branch, WaitPath::L1, WaitPath::L2, WaitPath::Dram},
               1 / Factor);
  else
    Fixed.Blocks = std::ceil(Load->Blocks / Factor);
  Finding Found{"", Busiest->Where,
                formatv("narrow {0}: each thread asks for {1} byte{2} at a "
                        "time, where a vector type takes {3} or more",
                        describeAccess(*Busiest), Busiest->Width,
                        Busiest->Width == 1 ? "" : "s",
                        Busiest->Width * threshold::WiderLoads)};
  return reportIfWorth(In, std::move(Found), Fixed,
                       Busiest->Width < int64_t{sizeof(float)}
                           ? threshold::WorthFixing
                           : threshold::WorthRewrite);
}

} // namespace roofline
