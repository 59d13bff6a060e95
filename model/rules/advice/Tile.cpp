#include "model/rules/Describe.h"
#include "model/rules/advice/Culprits.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseTileInL2(const AdviceInput &In) {
  const ArrayTraffic *Reread =
      busiestArray(In, Storage::Global, [](const ArrayTraffic &A) {
        return A.DramBytes - A.InSectors.total();
      });
  if (!Reread)
    return std::nullopt;
  return formatv("tile the work so that {0} is reused while it is in L2: it "
                 "crosses DRAM {1} times",
                 describeArray(Reread->Name, Reread->Space),
                 rounded(ratio(Reread->DramBytes, Reread->InSectors.total())))
      .str();
}

std::optional<std::string> adviseTileInSharedMemory(const AdviceInput &In) {
  const ArrayTraffic *Reread =
      busiestArray(In, Storage::Global, [&](const ArrayTraffic &A) {
        bool IsReread =
            A.Unique.Read != 0 &&
            isAtLeast(A.Requested.Read, threshold::Reused, A.Unique.Read);
        return IsReread ? bytesAt(In.Lowest.Name, A) : Integer();
      });
  if (!Reread)
    return std::nullopt;
  StringRef How = In.Lowest.Name == Limiter::L1
                      ? "tile in shared memory and registers, with several "
                        "outputs per thread"
                      : "tile in shared memory, with more outputs per block";
  // Most of what it loads goes through shared memory already.
  if (2 * In.Work.Bytes[SharedBytes].Write >=
      In.Work.Bytes[RequestedBytes].Read)
    How = "use larger tiles, with more outputs per block";
  return formatv("{0}: each byte of {1} is read {2} times", How,
                 describeArray(Reread->Name, Reread->Space),
                 rounded(ratio(Reread->Requested.Read, Reread->Unique.Read)))
      .str();
}

std::optional<std::string> adviseTileInRegisters(const AdviceInput &In) {
  const Traffic &Moved = In.Work.Bytes[SharedBytes];
  Precision Main = In.Launch.Result.Dominant;
  Fraction FullyTiled = isTensor(Main) ? threshold::TiledOnTensorCores
                        : Main == Fp64 ? threshold::TiledFp64
                                       : threshold::Tiled;
  if (!isAtLeast(Moved.Read, threshold::Reused, Moved.Write) ||
      isAtLeast(In.Work.Flops[Main], FullyTiled, Moved.Read))
    return std::nullopt;
  return "tile in registers, so that each value from shared memory serves "
         "several outputs; for a reduction, use warp shuffles";
}

} // namespace roofline
