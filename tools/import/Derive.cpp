#include "tools/import/Derive.h"

#include "support/LlvmVersions.h"
#include "support/Units.h"

#include <cmath>

using namespace llvm;

namespace roofline {

void normalizeReadings(Readings &Launch, Samples &Names) {
  std::optional<double> Time = Launch[Figure::Time];
  if (Time && Launch.Entries.size() == 1) {
    Launch.Entries[0].Counter = Names.intern(DurationCounter);
    return;
  }
  std::optional<double> Clock = Launch[Figure::SmClock],
                        Cycles = Launch[Figure::Cycles];
  if (!Time && Cycles && Clock > 0)
    Time = 1e9 * *Cycles / *Clock;
  double Seconds = Time.value_or(NAN) * 1e-9;
  if (Time && Clock)
    Cycles = Seconds * *Clock;
  for (Readings::Entry Each : to_vector(Launch.Entries))
    if (auto Rate = rateOf(*Each.Counter))
      Launch.add(Names.intern(Rate->first),
                 Each.Value * (Rate->second ? Cycles.value_or(NAN) : Seconds));
  erase_if(Launch.Entries, [](const Readings::Entry &Each) {
    return rateOf(*Each.Counter) || Each.Counter->starts_with("gpu__time_");
  });
  if (Time)
    Launch.add(Names.intern(DurationCounter), *Time);
}

namespace {

/// A counter of tensor operations. An empty part stands for all of its kind.
struct TensorCounter {
  TensorCounter(StringRef Name, double Value) : Value(Value) {
    std::tie(Name, Sparsity) = Name.split("_sparsity_");
    std::tie(Name, Output) = Name.split("_dst_");
    std::tie(Instruction, Input) = Name.split("src_");
  }

  /// The counters overlap, so one is left out where another includes it.
  bool includes(const TensorCounter &Other) const {
    auto Covers = [](StringRef Own, StringRef Theirs) {
      return Own.empty() || Own == Theirs;
    };
    return this != &Other && Input == Other.Input &&
           Covers(Instruction, Other.Instruction) &&
           Covers(Output, Other.Output) && Covers(Sparsity, Other.Sparsity);
  }

  std::optional<Precision> precision() const {
    return StringSwitch<std::optional<Precision>>(Input)
        .Case("fp64", TensorFp64)
        .Case("tf32", TensorTf32)
        .StartsWith("fp16", TensorFp16)
        .Case("bf16", TensorBf16)
        .Case("fp4", TensorFp4)
        // Mixed narrow types run at the rate of fp8.
        .Cases({"fp8", "fp4_fp6", "fp4_fp6_fp8"}, TensorFp8)
        .Case("int8", TensorInt8)
        .Default(std::nullopt);
  }

  StringRef Instruction, Input, Output, Sparsity;
  double Value;
};

std::vector<TensorCounter> tensorCounters(const Readings &Launch, bool Peaks) {
  std::vector<TensorCounter> Found;
  for (const Readings::Entry &Each : Launch.Entries)
    if (StringRef Name = *Each.Counter;
        Name.consume_front(TensorPrefix) &&
        Name.consume_back(".peak_sustained") == Peaks &&
        !std::isnan(Each.Value))
      Found.emplace_back(Name, Each.Value);
  return Found;
}

void estimateTensorFlops(const Readings &Launch, int Capability, Figures &Flops,
                         Counters &Into) {
  constexpr double Busy = 5;
  std::optional<double> Instructions = Launch[Figure::TensorInstructions],
                        Percent = Launch[Figure::TensorPercent];
  if (!Instructions && Percent >= Busy)
    Into.FlopsGap = "its tensor cores are " + rounded(*Percent) +
                    "% busy, but the profile does not count their work; "
                    "'roofline profile' does";
  // Compilers load constants with a half-precision FMA on the tensor pipe.
  if (!(Instructions > 0) ||
      Launch[Figure::HalfFmas] == ProfilerUnits.WarpSize * *Instructions)
    return;
  // 2mnk of each generation's usual instruction.
  double Each = Capability == 70 || Capability == 72 ? 512
                : Capability == 75                   ? 2048
                                                     : 4096;
  Flops[PrecisionNames[TensorFp16].str()] = *Instructions * Each;
  Into.Estimated.push_back(PrecisionNames[TensorFp16].str());
}

void addFlops(const Readings &Launch, int Capability, Counters &Into) {
  Figures Flops;
  for (auto [Which, P] : {std::pair{Figure::Fp64Flops, Fp64},
                          {Figure::Fp32Flops, Fp32},
                          {Figure::Fp16Flops, Fp16}}) {
    if (!Launch.mentions(Which))
      continue;
    Flops[PrecisionNames[P].str()] = Launch[Which];
    if (!Launch[Which])
      Into.FlopsGap = "some counters of its " + PrecisionNames[P].str() +
                      " FLOPs are missing";
  }
  if (Capability / 10 == 10 && Launch[Figure::Fp32Flops] &&
      !Launch[Figure::PackedFp32])
    Into.Estimated.push_back(PrecisionNames[Fp32].str());

  std::vector<TensorCounter> Tensor = tensorCounters(Launch, false);
  for (const TensorCounter &Each : Tensor) {
    if (any_of(Tensor, [&](const auto &Other) { return Other.includes(Each); }))
      continue;
    if (std::optional<Precision> P = Each.precision()) {
      std::optional<double> &Sum = Flops[PrecisionNames[*P].str()];
      Sum = Sum.value_or(0) + Each.Value;
    } else if (Each.Value > 0) {
      Into.FlopsGap = "it uses the tensor cores on " + Each.Input.str() +
                      ", which has no ceiling here";
    }
  }
  if (Tensor.empty())
    estimateTensorFlops(Launch, Capability, Flops, Into);

  auto Values = make_second_range(Flops);
  if (Into.FlopsGap.empty() && !Flops.empty() && !Launch[Figure::Fp32Flops] &&
      all_of(Values, [](auto Count) { return Count == 0; }))
    Into.FlopsGap = "the profile does not count fp32 FLOPs";
  if (any_of(Values, [](auto Count) { return Count.has_value(); }))
    Into.Flops = std::move(Flops);
}

std::optional<ProfiledCeilings> ceilingsOf(const Readings &Launch,
                                           int Capability) {
  auto AtClock = [&](std::optional<double> PerCycle, Figure Clock) {
    return PerCycle > 0 && Launch[Clock] > 0
               ? std::optional(*PerCycle * *Launch[Clock])
               : std::nullopt;
  };
  ProfiledCeilings Found{{},
                         AtClock(Launch[Figure::DramPeak], Figure::DramClock),
                         AtClock(Launch[Figure::L2Peak], Figure::L2Clock),
                         Launch[Figure::Sms],
                         Launch[Figure::SmClock],
                         Launch[Figure::L2Size]};
  auto Raise = [&](Precision P, std::optional<double> PerCycle) {
    if (std::optional<double> Peak = AtClock(PerCycle, Figure::SmClock)) {
      std::optional<double> &Highest =
          Found.FlopsPerSecond[PrecisionNames[P].str()];
      Highest = std::max(Highest, Peak);
    }
  };
  Raise(Fp64, Launch[Figure::Fp64Peak]);
  Raise(Fp32, Launch[Figure::Fp32Peak]);
  Raise(Fp16, Launch[Figure::Fp16Peak]);
  for (const TensorCounter &Each : tensorCounters(Launch, true))
    if (std::optional<Precision> P = Each.precision()) {
      bool IsSparse = Each.Sparsity != "off" && *P != TensorFp64 &&
                      (Capability == 0 || Capability >= 80);
      Raise(*P, Each.Value / (IsSparse ? 2 : 1));
    }
  if (Found.FlopsPerSecond.empty() && !Found.DramBytesPerSecond &&
      !Found.ClockHz)
    return std::nullopt;
  return Found;
}

} // namespace

Counters deriveCounters(const Readings &Launch, int Capability) {
  Counters Found{.DramBytes = Launch[Figure::DramBytes],
                 .L2Bytes = Launch[Figure::L2Bytes],
                 .L1Bytes = Launch[Figure::L1Bytes],
                 .ThreadInstructions = Launch[Figure::ThreadInstructions],
                 .WarpInstructions = Launch[Figure::WarpInstructions],
                 .GlobalSectors = Launch[Figure::GlobalSectors],
                 .SharedWavefronts = Launch[Figure::SharedWavefronts],
                 .L2Transactions = Launch[Figure::L2Transactions],
                 .Ceilings = ceilingsOf(Launch, Capability)};
  addFlops(Launch, Capability, Found);
  return Found;
}

} // namespace roofline
