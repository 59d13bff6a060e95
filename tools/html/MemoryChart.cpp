#include "tools/html/MemoryChart.h"

#include "model/Levels.h"
#include "support/Units.h"

using namespace llvm;

namespace roofline {
namespace {

/// What leads into one level.
struct MemoryLink {
  /// Nothing if it was not counted.
  std::optional<double> Bytes;
  /// The share of the expected time that those take at the level's ceiling.
  std::optional<double> Busy;
  bool Limits = false;
};

using MemoryLinks = std::map<Limiter, MemoryLink>;

void writeLevel(StringRef Name, StringRef Class, const MemoryLink &Into,
                Markup &Page) {
  Page.within("div class=\"link to-" + Class + "\"", [&] {
    Page.element("b", Into.Bytes ? withUnit(*Into.Bytes, "B") : "not counted");
    if (Into.Busy && Into.Bytes > 0)
      Page.element("small", asPercent(*Into.Busy) + " of peak");
  });
  Page.element(
      "div class=\"level " + Class + (Into.Limits ? " limits\"" : "\""), Name);
}

void writeLevels(MemoryLinks Links, const Twine &Basis, Markup &Page) {
  Page.within("section", [&] {
    Page.element("h4", "Memory");
    Page.within("div class=\"memory\"", [&] {
      Page.element("div class=\"level threads\"", "Threads");
      writeLevel("L1", "l1", Links[Limiter::L1], Page);
      writeLevel("L2", "l2", Links[Limiter::L2], Page);
      writeLevel("DRAM", "dram", Links[Limiter::Dram], Page);
      writeLevel("Shared", "shared", Links[Limiter::Shared], Page);
    });
    Page.element("p class=\"quiet\"", Basis);
  });
}

} // namespace

void writeMemoryChart(const LaunchReport &Launch, Markup &Page) {
  MemoryLinks Links;
  for (const Level &Each : levelsOf(Launch))
    Links[Each.Name].Bytes = Each.Bytes.toDouble();
  for (const Roof &Each : Launch.Roofs)
    if (Launch.Predicted)
      Links[Each.Name].Busy =
          std::min(1.0, Each.Seconds / Launch.Predicted->Seconds);
  if (!Launch.Roofs.empty())
    Links[Launch.lowestRoof().Name].Limits = true;
  const Traffic &Asked = Launch.Work.Bytes[RequestedBytes];
  writeLevels(
      Links,
      Twine(Launch.Work.first(Assumption::Unseen)
                ? "Only the code that can be seen. "
                : "") +
          "Threads ask to read " + amount(Asked.Read, "B") + " and write " +
          amount(Asked.Write, "B") +
          " of global memory. The rest is estimated, from a cold cache.",
      Page);
}

void writeMemoryChart(const Counters &Counted, Markup &Page) {
  auto Times = [](std::optional<double> Count, double Bytes) {
    return Count ? std::optional(*Count * Bytes) : std::nullopt;
  };
  writeLevels(
      {{Limiter::L1,
        {Counted.L1Bytes
             ? Counted.L1Bytes
             : Times(Counted.GlobalSectors, ProfilerUnits.SectorBytes)}},
       {Limiter::L2,
        {Counted.L2Bytes
             ? Counted.L2Bytes
             : Times(Counted.L2Transactions, ProfilerUnits.SectorBytes)}},
       {Limiter::Dram, {Counted.DramBytes}},
       {Limiter::Shared,
        {Times(Counted.SharedWavefronts, ProfilerUnits.WavefrontBytes)}}},
      "Counted by the profiler.", Page);
}

} // namespace roofline
