#include "tools/plot/Plot.h"

#include "support/Output.h"
#include "tools/InstalledGpu.h"
#include "tools/Table.h"
#include "tools/calc/Calc.h"
#include "tools/import/KernelNames.h"
#include "tools/plot/Picture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

static Expected<ChartOptions> chartOptionsOf(const PlotOptions &Options) {
  ChartOptions Wanted{.IsHierarchical = Options.Type == "hierarchical",
                      .Title = Options.Title};
  if (!Options.Mode.empty() || !Options.Events.empty())
    Wanted.Mode =
        Options.Mode == "flop" ? ChartMode::Flop : ChartMode::Instruction;
  for (StringRef Name : Options.Memories)
    Wanted.Levels.push_back(Name == "l1"   ? Limiter::L1
                            : Name == "l2" ? Limiter::L2
                                           : Limiter::Dram);
  for (const std::string &Name : Options.Precisions)
    if (Error Wrong = precisionOf("--precisions", Name)
                          .moveInto(Wanted.Precisions.emplace_back()))
      return Wrong;
  return Wanted;
}

/// Keeps the kernels of these names, in their order.
static Error select(ArrayRef<std::string> Names, MixedReport &Whole) {
  std::vector<KernelName> Wanted(Names.begin(), Names.end());
  std::vector<bool> Found(Names.size());
  std::set<std::string> Known;
  for (GpuKernels<AnyKernel> &OnGpu : Whole.Gpus) {
    std::vector<KernelName> Own;
    Own.reserve(OnGpu.Kernels.size());
    for (const AnyKernel &Kernel : OnGpu.Kernels)
      Own.emplace_back(infoOf(Kernel).Symbol);
    std::vector<AnyKernel> Kept;
    std::set<size_t> Taken;
    for (auto [Index, Name] : enumerate(Wanted))
      for (auto [Place, Kernel] : enumerate(OnGpu.Kernels)) {
        Known.insert(infoOf(Kernel).Name);
        if (!Name.fits(Own[Place]) && Names[Index] != infoOf(Kernel).Name)
          continue;
        Found[Index] = true;
        if (Taken.insert(Place).second)
          Kept.push_back(Kernel);
      }
    OnGpu.Kernels = std::move(Kept);
  }
  for (auto [Index, Name] : enumerate(Names))
    if (!Found[Index])
      return inputError(
          "there is no kernel '" + Name + "'" +
          suggestion(Name, SmallVector<StringRef>(Known.begin(), Known.end())));
  return Error::success();
}

static void warnOfCeilings(const Chart &Drawn, const ChartOptions &Wanted,
                           const Gpu &On) {
  for (Precision P : Wanted.Precisions)
    if (On.Peak[P] == 0)
      warn({{}, missingPrecision(P, On)});
  SmallVector<StringRef> Guessed;
  for (const Chart::Ceiling &Line : Drawn.Diagonals)
    if (Line.IsEstimate)
      Guessed.push_back(levelName(Line.Level));
  if (!Guessed.empty())
    outs() << "No ceiling is published for " << join(Guessed, " and ") << " on "
           << printable(On.Name) << "; dashed lines are estimates, which "
           << "'roofline measure' replaces.\n";
}

static Error plot(const GpuKernels<AnyKernel> &OnGpu,
                  const PlotOptions &Options, const ChartOptions &Wanted,
                  ImageFormat Format, StringRef Path) {
  std::optional<Gpu> On = gpuOfReport(OnGpu, Options.GpuFiles);
  Chart Drawn = buildChart(OnGpu, On.value_or(Gpu()), Wanted);
  for (const auto &[Reason, Names] : Drawn.Unplotted)
    outs() << "Not shown (" << Reason << "): " << printable(join(Names, ", "))
           << '\n';
  if (Drawn.Launches.empty() && Drawn.Flats.empty())
    return inputError("there is nothing to draw: no kernel has a point, and "
                      "the GPU is not known");
  if (On)
    warnOfCeilings(Drawn, Wanted, *On);
  else if (!isMeasured(OnGpu))
    warn(
        {{},
         "there are no roofs; give the --gpu-file of '" + OnGpu.GpuName + "'"});
  Expected<Picture> Image = drawChart(Drawn, Format);
  if (!Image)
    return Image.takeError();
  if (Error Wrong = writeFile(Path, Image->Bytes))
    return Wrong;
  outs() << "Wrote " << Path << ": " << printable(Drawn.Title) << ", with "
         << Drawn.Launches.size()
         << (Drawn.Launches.size() == 1 ? " launch\n" : " launches\n");
  return Error::success();
}

ExitStatus runPlot(PlotOptions Options) {
  StringRef Extension = sys::path::extension(Options.Output);
  auto Format = StringSwitch<std::optional<ImageFormat>>(Extension)
                    .CaseLower(".png", ImageFormat::Png)
                    .CaseLower(".svg", ImageFormat::Svg)
                    .CaseLower(".pdf", ImageFormat::Pdf)
                    .Default(std::nullopt);
  if (!Format)
    return fail(inputError("--out must end in .png, .svg or .pdf, unlike '" +
                           Options.Output + "'"));
  Expected<ChartOptions> Wanted = chartOptionsOf(Options);
  if (!Wanted)
    return fail(Wanted.takeError());
  if (Options.DetectsGpu)
    if (Error Wrong = askDriver("name").moveInto(Options.GpuName))
      return fail(std::move(Wrong));
  for (const std::string &Path :
       {Options.Timing, Options.Events, Options.Metrics})
    if (!Path.empty())
      Options.Paths.push_back(Path);

  Expected<AnyReport> Gathered = gatherReport(Options, false);
  if (!Gathered)
    return fail(Gathered.takeError());
  MixedReport Whole = toMixed(std::move(*Gathered));
  if (Whole.first().Kernels.empty() && !Whole.Problems.empty())
    return finish(Whole);
  if (!Options.Kernels.empty())
    if (Error Wrong = select(Options.Kernels, Whole))
      return fail(std::move(Wrong));
  for (auto [Index, OnGpu] : enumerate(Whole.Gpus)) {
    std::string Path = Options.Output;
    if (Index != 0)
      Path.insert(Path.size() - Extension.size(), "-" + utostr(Index + 1));
    appendProblems(plot(OnGpu, Options, *Wanted, *Format, Path),
                   Whole.Problems);
  }
  return finish(Whole);
}

} // namespace roofline
