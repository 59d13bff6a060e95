#include "tools/import/TorchTrace.h"

#include "support/Json.h"
#include "tools/import/JsonItems.h"

#include <cmath>
#include <zlib.h>

using namespace llvm;

namespace roofline {
namespace {

constexpr StringRef GzipMagic = "\x1F\x8B";
constexpr size_t PieceBytes = 1 << 20;

/// Zeros unless it is three sizes.
Dim3 dimsOf(const json::Array *Sizes) {
  Dim3 Dims{};
  if (!Sizes || Sizes->size() != Dims.size())
    return {};
  for (auto [Extent, Size] : zip(Dims, *Sizes))
    Extent = std::clamp<int64_t>(Size.getAsInteger().value_or(0), 0, INT32_MAX);
  return Dims;
}

class TraceReader {
public:
  TraceReader(std::string Path, Samples &Into)
      : Path(std::move(Path)), Into(Into) {}

  Error item(StringRef Key, StringRef Text, const Location &Where) {
    bool IsDevice = Key == "deviceProperties";
    HasEvents |= Key == "traceEvents" || Key.empty();
    // Most events are the host's, and PyTorch does not always escape their
    // text.
    if (!IsDevice &&
        ((Key != "traceEvents" && !Key.empty()) ||
         (!Text.contains("\"kernel\"") && !Text.contains("\"Kernel\""))))
      return Error::success();
    Expected<json::Value> Item = parseJson(Text);
    if (!Item)
      return inputError(
          "this event is not JSON: " + llvm::toString(Item.takeError()), Where);
    const json::Object &Fields = *Item->getAsObject();
    if (!IsDevice)
      return addEvent(Fields, Where);
    Devices[Fields.getInteger("id").value_or(0)] = Fields;
    return Error::success();
  }

  Error finish() {
    if (Tables.empty())
      return inputError(
          HasEvents ? "this trace has no kernels; profile with "
                      "activities=[ProfilerActivity.CUDA], on a GPU"
                    : "it is no trace of PyTorch's profiler; if it is another "
                      "profile that is compressed, unpack it first",
          {Path});
    for (auto &[Id, Table] : Tables) {
      describeDevice(Devices[Id], Table);
      Into.Tables.push_back(std::move(Table));
    }
    if (HasShortKernel && !HasFractions)
      Into.Warnings.push_back({{Path},
                               "its times are whole microseconds, so those of "
                               "short kernels are rough"});
    return Error::success();
  }

private:
  Error addEvent(const json::Object &Event, const Location &Where) {
    constexpr double Longest = 1e15, Short = 10;
    if (!Event.getString("cat").value_or("").equals_insensitive("kernel") ||
        Event.getString("ph").value_or("X") != "X")
      return Error::success();
    StringRef Name = Event.getString("name").value_or("");
    Name.consume_back(" [clone .kd]");
    Name.consume_back(".kd");
    double Micros = Event.getNumber("dur").value_or(-1);
    if (Name.empty() || Micros < 0 || Micros > Longest)
      return inputError(Name.empty()
                            ? "this kernel has no 'name'"
                            : "this kernel has no 'dur' that is a time "
                              "in microseconds",
                        Where);
    HasFractions |= Micros != std::floor(Micros);
    HasShortKernel |= Micros < Short;

    Shape Size;
    int64_t Device = Event.getInteger("pid").value_or(0);
    if (const json::Object *Args = Event.getObject("args")) {
      Size = {dimsOf(Args->getArray("grid")), dimsOf(Args->getArray("block"))};
      Device = Args->getInteger("device").value_or(Device);
    }
    if (is_contained(Size.Grid, 0) || is_contained(Size.Block, 0))
      Size = {};
    auto &Kernels = Tables.try_emplace(Device, Path).first->second.Kernels;
    auto Kernel = Kernels.find(Name);
    if (Kernel == Kernels.end())
      Kernel = Kernels.try_emplace(Name.str()).first;
    if (Kernels.size() > MostKernels)
      return inputError("it has more than " + Twine(MostKernels) +
                            " different kernels",
                        Where);
    Kernel->second.push_back({.Size = Into.intern(Size), .Line = Where.Line});
    Kernel->second.back().Values.add(Into.intern(DurationCounter),
                                     std::round(Micros * 1e3));
    return Error::success();
  }

  void describeDevice(const json::Object &Device, SampleTable &Table) {
    constexpr int64_t Highest = 99;
    Table.Device = Device.getString("name").value_or("");
    auto Version = [&](StringRef Key) {
      return static_cast<int>(
          std::clamp<int64_t>(Device.getInteger(Key).value_or(0), 0, Highest));
    };
    if (!StringRef(Table.Device).starts_with("AMD")) {
      Table.Capability = 10 * Version("computeMajor") + Version("computeMinor");
      return;
    }
    // HIP has launch calls whose grid is in blocks, and others in threads.
    for (std::vector<Sample> &Calls : make_second_range(Table.Kernels))
      for (Sample &Call : Calls)
        Call.Size = Into.intern(Shape());
  }

  std::string Path;
  Samples &Into;
  std::map<int64_t, json::Object> Devices;
  std::map<int64_t, SampleTable> Tables;
  bool HasEvents = false, HasFractions = false, HasShortKernel = false;
};

Error unpack(const std::string &Path, JsonItems &Into) {
  std::unique_ptr<gzFile_s, decltype(&gzclose)> File(gzopen(Path.c_str(), "rb"),
                                                     gzclose);
  if (!File)
    return inputError(errnoAsErrorCode().message(), {Path});
  std::string Piece(PieceBytes, '\0');
  for (int Size = 0; (Size = gzread(File.get(), Piece.data(), PieceBytes)) > 0;)
    if (Error Wrong = Into.add(StringRef(Piece).take_front(Size)))
      return Wrong;
  int Status = Z_OK;
  // zlib's message starts with the path.
  StringRef Message = gzerror(File.get(), &Status);
  return Status == Z_OK ? Error::success() : inputError(Message);
}

Error readPlain(MemoryBuffer &File, JsonItems &Into) {
  for (StringRef Rest = File.getBuffer(); !Rest.empty();
       Rest = Rest.substr(PieceBytes)) {
    if (Error Wrong = Into.add(Rest.take_front(PieceBytes)))
      return Wrong;
    File.dontNeedIfMmap();
  }
  return Error::success();
}

} // namespace

bool isTorchTrace(StringRef Text) {
  if (Text.starts_with(GzipMagic))
    return true;
  Text = Text.ltrim();
  if (Text.consume_front("["))
    return Text.ltrim().starts_with("{") &&
           Text.take_front(PieceBytes).contains("\"ph\"");
  if (!Text.starts_with("{"))
    return false;
  // A report may have a kernel or an argument of that name, but no such array.
  StringRef After = Text.split("\"traceEvents\"").second.ltrim();
  return After.consume_front(":") && After.ltrim().starts_with("[");
}

Error readTorchTrace(MemoryBuffer &File, Samples &Into) {
  std::string Path = File.getBufferIdentifier().str();
  TraceReader Reader(Path, Into);
  JsonItems Items(Path, std::bind_front(&TraceReader::item, &Reader));
  if (Error Wrong = File.getBuffer().starts_with(GzipMagic)
                        ? unpack(Path, Items)
                        : readPlain(File, Items))
    return Wrong;
  if (Error Wrong = Items.finish())
    return Wrong;
  return Reader.finish();
}

} // namespace roofline
