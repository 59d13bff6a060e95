#include "tools/report/CountersView.h"

#include "support/Units.h"

using namespace llvm;

namespace roofline {

std::vector<Row> counterRows(const MeasuredLaunch &Launch) {
  using Maybe = std::optional<double>;
  constexpr int Digits = 3;
  const Measurement &M = Launch.Measured;
  std::vector<Row> Rows{{"figure", "measured", "rate", "static",
                         "static/measured", "FLOP/byte", "instructions/32 B",
                         "of instruction roof"}};
  auto Plain = [](Maybe Figure) {
    return Figure ? rounded(*Figure, Digits) : "";
  };
  auto Add = [&](const std::string &Name, StringRef Key, Maybe Counted,
                 StringRef Unit, function_ref<Integer()> Static) -> Row * {
    if (!Counted)
      return nullptr;
    auto Ratio = M.StaticRatios.find(Key.str());
    return &Rows.emplace_back(Row{
        Name, withUnit(*Counted, Unit),
        M.seconds() ? withUnit(*Counted / *M.seconds(), (Unit + "/s").str())
                    : "",
        Launch.hasCountsOfRun() && Static ? amount(Static(), Unit) : "",
        Ratio == M.StaticRatios.end() ? "" : Plain(Ratio->second), "", "", ""});
  };

  for (Precision P : AllPrecisions)
    if (StringRef Name = PrecisionNames[P]; M.flops(P) > 0 ||
                                            Launch.Work.MachineFlops[P] != 0 ||
                                            (P == Fp32 && !M.Dominant))
      Add(Name.str() + (is_contained(M.Estimated, Name) ? " (estimate)" : ""),
          Name, M.flops(P), "FLOP",
          [&] { return Launch.Work.MachineFlops[P]; });
  for (const CountedLevel &Level : M.Levels) {
    Row *Added = Level.Name == Limiter::Dram
                     ? Add("DRAM", "dram_bytes", M.DramBytes, "B",
                           [&] { return Launch.Work.DramBytes; })
                 : Level.Name == Limiter::L2
                     ? Add("L2", "l2_bytes", M.L2Bytes, "B",
                           [&] { return Launch.Detail->L2Bytes; })
                     : Add("L1", "l1_bytes", M.L1Bytes, "B",
                           [&] { return Launch.Detail->L1Bytes; });
    if (!Added)
      continue;
    MutableArrayRef<std::string> Place = MutableArrayRef(*Added).take_back(3);
    Place[0] = Level.Intensity > 0 ? Plain(Level.Intensity) : "";
    Place[1] = Plain(Level.InstructionIntensity);
    if (Level.InstructionRoof > 0 && M.InstructionsPerSecond)
      Place[2] =
          rounded(100 * *M.InstructionsPerSecond / *Level.InstructionRoof) +
          "%";
  }
  if (M.SharedWavefronts > 0)
    Add("shared wavefronts", "shared_wavefronts", M.SharedWavefronts, "",
        [&] { return Launch.Detail->SharedWavefronts.total(); });
  Add("warp instructions", "warp_instructions", M.WarpInstructions, "",
      [&] { return Launch.Detail->Instructions; });
  if (M.ThreadInstructions)
    Add("instructions / 32", "", M.instructions(), "", nullptr);

  for (size_t Column = Rows[0].size() - 1; Column > 0; --Column)
    if (all_of(drop_begin(Rows),
               [&](const Row &R) { return R[Column].empty(); }))
      for (Row &Each : Rows)
        Each.erase(Each.begin() + static_cast<ptrdiff_t>(Column));
  return Rows;
}

} // namespace roofline
