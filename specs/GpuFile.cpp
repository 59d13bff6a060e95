#include "specs/GpuFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;

namespace roofline {

Expected<std::string> gpuFileName(const YamlNode &File) {
  if (Error Wrong = File.checkMapping(
          {"name", "aliases", "arch", "default-for", "sms", "threads-per-sm",
           "blocks-per-sm", "clock-mhz", "dram-gb-per-s", "l2-mib",
           "peak-tflops", "calculated", "unverified", "note", "sources"}))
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

static Error readFigures(const YamlNode &Entry, Gpu &Into) {
  if (Entry.Key == "sms")
    return readFigure(Entry, 1, Into.Sms, Into);
  if (Entry.Key == "threads-per-sm")
    return readFigure(Entry, 1, Into.ThreadsPerSm, Into);
  if (Entry.Key == "blocks-per-sm")
    return readFigure(Entry, 1, Into.BlocksPerSm, Into);
  if (Entry.Key == "clock-mhz")
    return readFigure(Entry, 1e6, Into.ClockHz, Into);
  if (Entry.Key == "dram-gb-per-s")
    return readFigure(Entry, 1e9, Into.DramBytesPerSecond, Into);
  if (Entry.Key == "l2-mib")
    return readFigure(Entry, 1 << 20, Into.L2Bytes, Into);
  if (Entry.Key != "peak-tflops")
    return Error::success();
  if (Error Wrong = Entry.checkMapping(PrecisionNames))
    return Wrong;
  for (const YamlNode &Peak : Entry.Children)
    if (std::optional<Precision> P = precisionNamed(Peak.Key))
      if (Error Wrong = readFigure(Peak, 1e12, Into.Peak[*P], Into))
        return Wrong;
  return Error::success();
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
  // Figures first: giving one clears the marks that it inherited.
  for (auto *Read : {readFigures, readWords})
    for (const YamlNode &Entry : File.Children)
      if (Error Wrong = Read(Entry, Base))
        return Wrong;
  if (Base.DramBytesPerSecond == 0 || Base.Peak[Fp32] == 0)
    return File.error("the new GPU '" + Base.Name +
                      "' needs 'dram-gb-per-s' and 'fp32' under 'peak-tflops'");
  return Base;
}

} // namespace roofline
