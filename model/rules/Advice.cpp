#include "model/rules/Advice.h"

#include "model/rules/Describe.h"
#include "specs/Ceilings.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {
namespace {

class Adviser {
public:
  Adviser(const LaunchReport &Launch, const Breakdown &Detail, const Gpu &On)
      : Launch(Launch), Work(Launch.Work), Detail(Detail), On(On) {}

  std::vector<Advice> run() {
    switch (Limiter Lowest = Launch.lowestRoof().Name) {
    case Limiter::Dram:
      forDram();
      break;
    case Limiter::L2:
    case Limiter::L1:
      forCache(Lowest);
      break;
    case Limiter::Shared:
      forShared();
      break;
    case Limiter::Compute:
      forCompute();
      break;
    case Limiter::Issue:
      forIssue();
      break;
    case Limiter::Latency:
      forLatency();
      break;
    }
    return std::move(Given);
  }

private:
  static constexpr double Notable = 1.25;

  void say(StringRef Kind, std::string Message) {
    Given.push_back({Kind.str(), std::move(Message)});
  }

  /// The array for which \p Amount is largest, if the amounts of all are a fair
  /// part of \p Whole.
  const ArrayTraffic *
  chief(Storage Space, const Integer &Whole,
        function_ref<Integer(const ArrayTraffic &)> Amount) const {
    constexpr int64_t FairPart = 5;
    const ArrayTraffic *Best = nullptr;
    Integer Sum = 0;
    for (const ArrayTraffic &A : Detail.Arrays)
      if (A.Space == Space) {
        Sum += Amount(A);
        if (!Best || Amount(A) > Amount(*Best))
          Best = &A;
      }
    return Sum * FairPart > Whole ? Best : nullptr;
  }

  /// Whether most requests to \p Space could be wider.
  bool hasNarrowRequests(Storage Space) const {
    constexpr int64_t Widest = 16;
    Integer Narrow = 0, All = 0;
    for (const AccessCost &A : Detail.Accesses)
      if (A.Space == Space) {
        All += A.Requests;
        if (A.Width < Widest && !A.OnData)
          Narrow += A.Requests;
      }
    return 2 * Narrow > All;
  }

  /// The access that wastes most, if that is a fair part of all transactions.
  const AccessCost *mostWasteful(Storage Space, const Integer &All) const {
    const AccessCost *Worst = nullptr;
    Integer Total = 0;
    for (const AccessCost &A : Detail.Accesses)
      if (A.Space == Space && A.Transactions * 2 >= A.Needed * 3) {
        Total += A.excess();
        // L1 can absorb the excess of a load, but not that of a store.
        if (!Worst || A.excess() > Worst->excess() ||
            (A.excess() == Worst->excess() && A.IsWrite && !Worst->IsWrite))
          Worst = &A;
      }
    return Total * 3 > All ? Worst : nullptr;
  }

  void keepInRegisters(const ArrayTraffic *Local) {
    if (Local)
      say("registers", formatv("keep {0} in registers: make it small, and its "
                               "subscripts constant",
                               describeArray(Local->Name, Local->Space)));
  }

  void coalesce() {
    if (const AccessCost *Strided =
            mostWasteful(Storage::Global, Detail.GlobalSectors.total()))
      say("coalesce",
          formatv(
              "coalesce the {0} at line {1}: let neighbouring threads touch "
              "neighbouring elements",
              describeAccess(*Strided), Strided->Where.Line));
  }

  void pad() {
    if (const AccessCost *Conflicted =
            mostWasteful(Storage::Shared, Detail.SharedWavefronts.total()))
      say("pad",
          formatv(
              "pad or swizzle the rows: the {0} at line {1} has bank conflicts",
              describeAccess(*Conflicted), Conflicted->Where.Line));
  }

  /// Whether a roof is so near the lowest that both show in practice.
  bool isClose(Limiter Name, double Share) const {
    return any_of(Launch.Roofs, [&](const Roof &Each) {
      return Each.Name == Name &&
             Each.Seconds >= Share * Launch.lowestRoof().Seconds;
    });
  }

  void forDram() {
    keepInRegisters(chief(Storage::Local, Work.DramBytes,
                          [](auto &A) { return A.DramBytes; }));
    if (const auto *Sparse = chief(Storage::Global, Work.DramBytes,
                                   [](auto &A) { return A.Gaps.total(); }))
      say("coalesce",
          formatv("pack what is used of {0}: {1} of it lie in {2} of sectors",
                  describeArray(Sparse->Name, Sparse->Space),
                  amount(Sparse->Unique.total(), "B"),
                  amount(Sparse->InSectors.total(), "B")));
    if (const auto *Reread =
            chief(Storage::Global, Work.DramBytes,
                  [](auto &A) { return A.DramBytes - A.InSectors.total(); }))
      say("tile", formatv("tile the work so that {0} is reused while it is in "
                          "L2: it crosses DRAM {1} times",
                          describeArray(Reread->Name, Reread->Space),
                          rounded(ratio(Reread->DramBytes,
                                        Reread->InSectors.total()))));
    if (Given.empty() &&
        (isClose(Limiter::L2, 0.6) || isClose(Limiter::L1, 0.5)))
      coalesce();
    if (isClose(Limiter::Shared, 0.3))
      pad();
    auto Gather = find_if(Detail.Accesses, [&](const AccessCost &A) {
      return A.OnData && A.Space == Storage::Global &&
             A.Transactions * 5 > Detail.GlobalSectors.total();
    });
    if (Given.empty() && Gather != Detail.Accesses.end())
      say("coalesce", formatv("data decide the addresses of the {0} at line "
                              "{1}, and these figures "
                              "may be their best case; keep those of "
                              "neighbouring threads together",
                              describeAccess(*Gather), Gather->Where.Line));
    if (Given.empty())
      sayAtDramLimit();
    say("fuse", "fuse it with the kernel that produces its input or consumes "
                "its output, so that those bytes stay on the chip");
    narrowStoredType();
  }

  void sayAtDramLimit() {
    Integer Once = 0;
    for (const ArrayTraffic &A : Detail.Arrays)
      Once += A.InSectors.total();
    std::string Times = rounded(ratio(Work.DramBytes, Once));
    say("at-limit",
        formatv(
            "at the bandwidth limit already: each byte crosses DRAM {0}, so "
            "only moving fewer bytes will help",
            Times == "1" ? "once" : Times + " times on average"));
  }

  /// Only the arrays that are known to hold the wide type would shrink.
  void narrowStoredType() {
    for (int64_t Bytes : {8, 4}) {
      Integer Wide = 0;
      for (const ArrayTraffic &Array : Detail.Arrays)
        if (Array.Space == Storage::Global &&
            any_of(Detail.Accesses, [&](const AccessCost &A) {
              return A.Space == Array.Space && A.Array == Array.Name &&
                     A.RealBytes == Bytes;
            }))
          Wide += Array.DramBytes;
      if (3 * Wide >= Work.DramBytes && Wide != 0 && total(Work.Flops) != 0)
        return say("narrow",
                   formatv("narrow the stored type to {0} if accuracy allows; "
                           "that saves {1}% of the bytes",
                           Bytes == 8 ? "float" : "half or bfloat16",
                           rounded(50 * ratio(Wide, Work.DramBytes))));
    }
  }

  void forCache(Limiter Level) {
    if (waitsForAtomics(Launch.lowestRoof(), Detail, On))
      return say("reduce", "atomics on one address take their turns; reduce "
                           "within each block first");
    auto At = [&](const ArrayTraffic &A) {
      return Level == Limiter::L1 ? A.L1Bytes : A.L2Bytes;
    };
    Integer Whole = Level == Limiter::L1 ? Detail.L1Bytes : Detail.L2Bytes;
    keepInRegisters(chief(Storage::Local, Whole, At));
    coalesce();
    const ArrayTraffic *Busiest =
        chief(Storage::Global, Whole, [&](const ArrayTraffic &A) {
          bool IsReread =
              A.Unique.Read != 0 && A.Requested.Read >= 2 * A.Unique.Read;
          return IsReread ? At(A) : Integer();
        });
    if (Busiest) {
      StringRef How =
          Level == Limiter::L1
              ? "tile in shared memory and registers, with several "
                "outputs per thread"
              : "tile in shared memory, with more outputs per block";
      // What it loads goes through shared memory already.
      if (2 * Work.Bytes[SharedBytes].Write >= Work.Bytes[RequestedBytes].Read)
        How = "use larger tiles, with more outputs per block";
      say("tile", formatv("{0}: each byte of {1} is read {2} times", How,
                          describeArray(Busiest->Name, Busiest->Space),
                          rounded(ratio(Busiest->Requested.Read,
                                        Busiest->Unique.Read))));
    }
    // Wider requests spare L1 its clocks, but L2 no sector.
    if (Given.empty() && Level == Limiter::L1 &&
        hasNarrowRequests(Storage::Global))
      say("vectorize", "move more bytes with each request: use vector types, "
                       "and keep all lanes of a warp busy");
    if (Given.empty())
      say("at-limit", formatv("at the limit of {0} already, so only touching "
                              "fewer sectors will help",
                              describeLimiter(Level)));
    useTensorCores();
  }

  /// Whether a thread holds a tile of outputs as large as its registers allow:
  /// 8 by 8 floats, or a warp 64 by 32 on tensor cores.
  bool isTiledInRegisters() const {
    constexpr int64_t FlopsPerByte = 2, TensorFlopsPerByte = 21;
    Precision Main = Launch.Result.Dominant;
    const Integer &Read = Work.Bytes[SharedBytes].Read;
    if (Main == Fp64)
      return Work.Flops[Main] >= Read;
    return Work.Flops[Main] >=
           Read * (Main <= Bf16 ? FlopsPerByte : TensorFlopsPerByte);
  }

  void forShared() {
    pad();
    const Traffic &Moved = Work.Bytes[SharedBytes];
    if (Given.empty() && Moved.Read >= 2 * Moved.Write && !isTiledInRegisters())
      say("tile",
          "tile in registers, so that each value from shared memory serves "
          "several outputs; for a reduction, use warp shuffles");
    else if (Given.empty() && Moved.Read < 2 * Moved.Write)
      say("reduce",
          "most values pass through shared memory only once or twice; "
          "keep them in registers, or exchange them by warp shuffles");
    if (Given.empty() && hasNarrowRequests(Storage::Shared))
      say("vectorize", "move 16 bytes with each request to shared memory");
    if (Given.empty())
      say("at-limit",
          "at the limit of shared memory already, though each value "
          "serves many outputs; only a narrower type will help");
    useTensorCores();
  }

  /// A matrix product reuses its operands far more than a stencil or a
  /// polynomial does, and has no special functions.
  bool resemblesMatrixProduct() const {
    constexpr int64_t Reuse = 16;
    return Work.Bytes[UniqueBytes].Read != 0 &&
           Detail.SpecialFunctions * Reuse * Reuse < total(Work.Flops) &&
           Work.Bytes[RequestedBytes].Read + Work.Bytes[SharedBytes].Read -
                   Work.Bytes[SharedBytes].Write >=
               Reuse * Work.Bytes[UniqueBytes].Read;
  }

  /// What a precision's peak is of the dominant one's.
  double gain(Precision Other) const {
    return On.Peak[Other] / On.Peak[Launch.Result.Dominant];
  }

  void useTensorCores() {
    Precision Main = Launch.Result.Dominant;
    constexpr Precision TensorFor[] = {TensorFp64, TensorTf32, TensorFp16,
                                       TensorBf16};
    bool UsesThem = any_of(drop_begin(Work.Flops, TensorFp64),
                           [](const Integer &Count) { return Count != 0; });
    if (Main <= Bf16 && !UsesThem && gain(TensorFor[Main]) >= Notable &&
        Launch.Result.ComputeSeconds > Launch.Result.MemorySeconds &&
        resemblesMatrixProduct())
      say("tensor-cores",
          formatv("use tensor cores if this is a matrix product: the {0} peak "
                  "is {1} times the {2} peak",
                  PrecisionNames[TensorFor[Main]],
                  rounded(gain(TensorFor[Main])), PrecisionNames[Main]));
  }

  void forCompute() {
    Precision Main = Launch.Result.Dominant;
    useTensorCores();
    if (Main == Fp32 && Work.MachineFlops[Main] >= 2 * Work.Flops[Main])
      say("fast-math", "most instructions are inside divisions and math "
                       "functions; use the fast intrinsics if accuracy allows");
    for (auto [Wide, Narrow] : {std::pair{Fp64, Fp32},
                                {Fp32, Fp16},
                                {TensorFp64, TensorTf32},
                                {TensorTf32, TensorFp16},
                                {TensorFp16, TensorFp8},
                                {TensorBf16, TensorFp8},
                                {TensorFp8, TensorFp4}})
      if (Main == Wide && gain(Narrow) >= Notable)
        say("narrow",
            formatv("narrow the type if accuracy allows: the {0} peak is {1} "
                    "times the {2} peak",
                    PrecisionNames[Narrow], rounded(gain(Narrow)),
                    PrecisionNames[Main]));
    if (Given.empty())
      say("at-limit", "at the compute limit already, so only doing less "
                      "arithmetic will help");
  }

  void forIssue() {
    Ceilings Rates(On);
    auto Decides = [&](const Integer &Count, const Ceiling &Rate) {
      return Rate.Value > 0 && Count.toDouble() / Rate.Value * Notable >=
                                   Launch.lowestRoof().Seconds;
    };
    if (Decides(Detail.Fp64Conversions, Rates.Fp64Conversions))
      say("narrow", "conversions to and from double take the time; keep the "
                    "arithmetic in one precision");
    else if (Decides(Detail.SpecialFunctions, Rates.SpecialFunctions))
      say("simplify", "special functions (reciprocals, roots, exponentials) "
                      "take the time; compute each once and reuse it");
    else
      say("simplify",
          "integer, memory and branch instructions take the time; divide by "
          "constants, " +
              std::string(hasNarrowRequests(Storage::Global) ||
                                  hasNarrowRequests(Storage::Shared)
                              ? "use vector types, "
                              : "") +
              "or give each thread more elements");
  }

  void forLatency() {
    if (Launch.lowestRoof().Seconds <= Ceilings(On).LaunchSeconds.Value)
      return say("fuse", "the launch takes longer than its work; fuse it with "
                         "a neighbour, batch it, or use a CUDA graph");
    double Blocks = Launch.Call.blocks().toDouble();
    say("parallelize",
        formatv("spread the work: {0} warps in {1} blocks leave {2} of the {3} "
                "SMs idle",
                Launch.Call.warps().str(), Launch.Call.blocks().str(),
                2 * Blocks < On.Sms ? "most"
                                    : "at least half of the schedulers",
                rounded(On.Sms, 3)));
  }

  const LaunchReport &Launch;
  const Counts &Work;
  const Breakdown &Detail;
  const Gpu &On;
  std::vector<Advice> Given;
};

} // namespace

std::vector<Advice> advise(const LaunchReport &Launch, const Gpu &On) {
  if (!Launch.Detail || Launch.Result.Bound == Boundedness::Unknown)
    return {};
  return Adviser(Launch, *Launch.Detail, On).run();
}

} // namespace roofline
