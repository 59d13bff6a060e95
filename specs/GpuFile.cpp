#include "specs/GpuFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;

namespace roofline {

namespace {
struct Figure {
  StringRef Key;
  double Unit;
  double Gpu::*Field;
};
} // namespace

constexpr Figure Figures[] = {
    {"sms", 1, &Gpu::Sms},
    {"threads-per-sm", 1, &Gpu::ThreadsPerSm},
    {"blocks-per-sm", 1, &Gpu::BlocksPerSm},
    {"registers-per-sm", 1, &Gpu::RegistersPerSm},
    {"shared-kib", 1 << 10, &Gpu::SharedBytesPerSm},
    {"clock-mhz", 1e6, &Gpu::ClockHz},
    {"max-clock-mhz", 1e6, &Gpu::MaxClockHz},
    {"dram-gb-per-s", 1e9, &Gpu::DramBytesPerSecond},
    {"sustained-dram-gb-per-s", 1e9, &Gpu::SustainedDramBytesPerSecond},
    {"l2-gb-per-s", 1e9, &Gpu::L2BytesPerSecond},
    {"sustained-l2-gb-per-s", 1e9, &Gpu::SustainedL2BytesPerSecond},
    {"l1-gb-per-s", 1e9, &Gpu::L1BytesPerSecond},
    {"shared-gb-per-s", 1e9, &Gpu::SharedBytesPerSecond},
    {"warp-gips", 1e9, &Gpu::WarpInstructionsPerSecond},
    {"launch-us", 1e-6, &Gpu::LaunchSeconds},
    {"shared-latency-clocks", 1, &Gpu::SharedLatency},
    {"l1-latency-clocks", 1, &Gpu::L1Latency},
    {"l2-latency-clocks", 1, &Gpu::L2Latency},
    {"dram-latency-clocks", 1, &Gpu::DramLatency},
    {"memory-gib", 1 << 30, &Gpu::MemoryBytes},
    {"host-gb-per-s", 1e9, &Gpu::HostBytesPerSecond},
    {"l2-mib", 1 << 20, &Gpu::L2Bytes},
    {"l2-parts", 1, &Gpu::L2Parts},
    {"last-level-mib", 1 << 20, &Gpu::LastLevelBytes},
    {"last-level-gb-per-s", 1e9, &Gpu::LastLevelBytesPerSecond},
    {"last-level-latency-clocks", 1, &Gpu::LastLevelLatency},
    {"l1-kib", 1 << 10, &Gpu::L1Bytes}};

Expected<std::string> gpuFileName(const YamlNode &File) {
  SmallVector<StringRef> Keys{"name", "aliases", "arch", "default-for"};
  for (const Figure &Each : Figures)
    Keys.push_back(Each.Key);
  append_values(Keys, "peak-tflops", "calculated", "unverified", "note",
                "sources");
  if (Error Wrong = File.checkMapping(Keys))
    return Wrong;
  for (const YamlNode &Entry : File.Children)
    if (Entry.Key == "name")
      return Entry.text();
  return File.error("a GPU file needs a 'name'");
}

static Error readFigure(const YamlNode &Entry, double Unit, double &Into,
                        Gpu &Of) {
  double Value = 0;
  if (StringRef(Entry.Text).getAsDouble(Value) || !(Value > 0) ||
      !std::isfinite(Value * Unit))
    return Entry.error("'" + Entry.Key + "' must be a positive number such " +
                       "as 19.5, not '" + Entry.Text + "'");
  Into = Value * Unit;
  erase(Of.Calculated, Entry.Key);
  erase(Of.Unverified, Entry.Key);
  return Error::success();
}

namespace {
/// A peak that is kept as a ratio to another, so that it follows a file that
/// rescales a card.
struct PeakRatio {
  std::string Key;
  Precision Of;
  double *Gain;
  bool IsLower = false;
};
} // namespace

static Error readPeaks(const YamlNode &Peaks, Gpu &Into) {
  SmallVector<PeakRatio, 4> Ratios{
      {"fp32_packed", Fp32, &Into.PackedFp32Gain},
      {"fp32_unpacked", Fp32, &Into.UnpackedFp32Gain, true}};
  for (Precision P : {TensorFp16, TensorFp8})
    Ratios.push_back(
        {fp16AccumulationKey(P), P, &Into.Fp16AccumulationGain[P]});
  SmallVector<StringRef> Keys(PrecisionNames.begin(), PrecisionNames.end());
  for (const PeakRatio &Each : Ratios)
    Keys.push_back(Each.Key);
  if (Error Wrong = Peaks.checkMapping(Keys))
    return Wrong;
  for (const YamlNode &Peak : Peaks.Children)
    if (std::optional<Precision> P = precisionNamed(Peak.Key))
      if (Error Wrong = readFigure(Peak, 1e12, Into.Peak[*P], Into))
        return Wrong;
  for (const YamlNode &Peak : Peaks.Children)
    for (const auto &[Key, P, Gain, IsLower] : Ratios) {
      if (Peak.Key != Key)
        continue;
      double Given = 0;
      if (Error Wrong = readFigure(Peak, 1e12, Given, Into))
        return Wrong;
      if (Into.Peak[P] == 0 ||
          (IsLower ? Given > Into.Peak[P] : Given < Into.Peak[P]))
        return Peak.error("'" + Key + "' needs a '" + PrecisionNames[P] +
                          "' that is no " + (IsLower ? "lower" : "higher"));
      *Gain = Given / Into.Peak[P];
    }
  return Error::success();
}

static Error readFigures(const YamlNode &Entry, Gpu &Into) {
  for (const Figure &Each : Figures)
    if (Entry.Key == Each.Key)
      return readFigure(Entry, Each.Unit, Into.*Each.Field, Into);
  return Entry.Key == "peak-tflops" ? readPeaks(Entry, Into) : Error::success();
}

static Error readWords(const YamlNode &Entry, Gpu &Into) {
  if (Entry.Key == "arch")
    return Entry.text().moveInto(Into.Arch);
  if (Entry.Key == "note")
    return Entry.text().moveInto(Into.Note);
  auto *List = StringSwitch<std::vector<std::string> *>(Entry.Key)
                   .Case("aliases", &Into.Aliases)
                   .Case("default-for", &Into.DefaultFor)
                   .Case("calculated", &Into.Calculated)
                   .Case("unverified", &Into.Unverified)
                   .Case("sources", &Into.Sources)
                   .Default(nullptr);
  if (!List)
    return Error::success();
  Expected<std::vector<std::string>> Items = Entry.texts();
  if (Items)
    append_range(*List, *Items);
  return Items.takeError();
}

Expected<Gpu> applyGpuFile(const YamlNode &File, Gpu Base) {
  // Whoever states the clock or the peaks of a card knows how fast it runs.
  for (const YamlNode &Entry : File.Children) {
    if (Entry.Key == "clock-mhz" || Entry.Key == "peak-tflops")
      Base.MaxClockHz = 0;
    if (Entry.Key == "dram-gb-per-s")
      Base.SustainedDramBytesPerSecond = 0;
    if (Entry.Key == "l2-gb-per-s")
      Base.SustainedL2BytesPerSecond = 0;
    if (Entry.Key == "l2-mib")
      Base.LastLevelBytes = 0;
  }
  // Figures first: giving one clears the marks that it inherited.
  for (auto *Read : {readFigures, readWords})
    for (const YamlNode &Entry : File.Children)
      if (Error Wrong = Read(Entry, Base))
        return Wrong;
  if (Base.DramBytesPerSecond == 0 || Base.Peak[Fp32] == 0)
    return File.error("the new GPU '" + Base.Name +
                      "' needs 'dram-gb-per-s' and 'fp32' under 'peak-tflops'");
  if (Base.SustainedDramBytesPerSecond > Base.DramBytesPerSecond)
    return File.error("'sustained-dram-gb-per-s' is above 'dram-gb-per-s'");
  if (Base.LastLevelBytes > 0 && Base.LastLevelBytes <= Base.L2Bytes)
    return File.error("'last-level-mib' must be above 'l2-mib'");
  return Base;
}

} // namespace roofline
