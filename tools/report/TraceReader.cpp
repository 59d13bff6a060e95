#include "tools/report/TraceReader.h"

#include "model/ScalarType.h"
#include "runtime/format/TraceFormat.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>
#include <deque>
#include <filesystem>

using namespace llvm;

namespace roofline {
namespace {

/// The words of a line. After one that is wrong, it is no longer sound.
struct Words {
  StringRef word() {
    StringRef First;
    std::tie(First, Rest) = Rest.split(' ');
    return First;
  }
  template <typename T = uint32_t> T number() {
    T Value = 0;
    IsSound &= !word().getAsInteger(10, Value);
    return Value;
  }

  StringRef Rest;
  bool IsSound = true;
};

struct Field {
  ScalarType Type;
  unsigned Bytes;
  bool DecidesCounts;
  std::string Name;

  std::optional<Scalar> decode(uint64_t Bits) const {
    APInt Raw = APInt(64, Bits).trunc(8 * Bytes);
    if (Type != ScalarType::Real)
      return Integer::fromBits(Raw, Type == ScalarType::Signed);
    double Real = Bytes == sizeof(float) ? Raw.bitsToFloat()
                                         : Raw.zext(64).bitsToDouble();
    return std::isfinite(Real) ? std::optional<Scalar>(Real) : std::nullopt;
  }
};

/// One kernel's calls on one device of one process.
struct Calls {
  std::string Kernel;
  uint32_t Device;
  /// By what decides the counts.
  StringMap<TimedLaunch> Launches;
  std::vector<double> Others;
};

/// So many distinct launches of a kernel are kept apart.
constexpr size_t MostLaunches = 4096;

class FileReader {
public:
  explicit FileReader(const std::string &Path) : Path(Path) {}

  Error read(StringRef Text) {
    Text.consume_front("\xEF\xBB\xBF");
    // A kill can leave half a line, or nothing.
    std::string Opening = std::string(TraceMagic) + " ";
    if (!Text.starts_with(Opening) && !StringRef(Opening).starts_with(Text))
      return inputError("this is not a trace of 'roofline run'", {Path});
    if (Text.split('\n').first.rtrim().contains('\r'))
      return inputError("its lines end in carriage returns, not in newlines",
                        {Path});
    unsigned Number = 0;
    for (StringRef Line : split(Text.take_front(Text.rfind('\n') + 1), '\n')) {
      Words Each{Line.rtrim()};
      StringRef Kind = Each.word();
      if (++Number == 1 && !Kind.empty() && Each.number() != TraceVersion)
        return inputError(
            formatv("this roofline reads version {0} of traces, not '{1}'",
                    TraceVersion, Line.rtrim().split(' ').second),
            {Path, Number});
      if (!readLine(Kind, Each) || !Each.IsSound)
        return inputError("this '" + Kind + "' line is damaged",
                          {Path, Number});
    }
    return Error::success();
  }

  std::deque<Calls> All;
  std::map<uint32_t, std::pair<std::string, int64_t>> Devices;
  uint64_t Dropped = 0, Untimed = 0, Unnamed = 0;
  /// Why records are missing, and what else CUPTI said.
  std::string Fault;
  std::vector<std::string> Remarks;
  bool IsWhole = false;

private:
  /// Lines of other kinds are for later versions to add.
  bool readLine(StringRef Kind, Words &Line) {
    if (Kind == "launch")
      return readLaunch(Line);
    if (Kind == "shape")
      return readShape(Line);
    if (Kind == "kernel")
      return readKernel(Line);
    if (Kind == "shared") {
      NextSharedBytes = Line.number();
      return NextSharedBytes <= MaxSharedBytes;
    }
    if (Kind == "device") {
      auto &[Name, Sms] = Devices[Line.number()];
      Sms = Line.number();
      Line.number();
      Line.number();
      Name = Line.Rest;
    }
    if (Kind == "dropped" || Kind == "untimed")
      (Kind == "dropped" ? Dropped : Untimed) += Line.number<uint64_t>();
    if (Kind == "unnamed")
      Unnamed += Line.number<uint64_t>();
    if (Kind == "incomplete")
      Fault = Line.Rest;
    if (Kind == "warning")
      Remarks.push_back(Line.Rest.str());
    IsWhole |= Kind == "end";
    return true;
  }

  bool readKernel(Words &Line) {
    auto &[Name, Fields] = Kernels[Line.number()];
    Fields.clear();
    StringRef Description = Line.word();
    Name = Line.Rest;
    if (Description == "-")
      return !Name.empty();
    for (StringRef Item : split(Description, ',')) {
      if (Item.size() < 4 || !StringRef("iufp").contains(Item[0]) ||
          !StringRef("1248").contains(Item[1]))
        return false;
      Fields.push_back({scalarTypeOfTraceLetter(Item[0]),
                        static_cast<unsigned>(Item[1] - '0'), Item[2] == '=',
                        Item.drop_front(3).str()});
    }
    return !Name.empty();
  }

  bool readShape(Words &Line) {
    uint64_t Number = Line.number();
    auto Kernel = Kernels.find(Line.number());
    uint32_t Device = Line.number();
    if (Kernel == Kernels.end())
      return false;
    Launch Call;
    Call.SharedBytes = std::exchange(NextSharedBytes, 0);
    StringRef Sizes = Line.Rest;
    for (int64_t &Extent : concat<int64_t>(Call.Grid, Call.Block))
      Extent = Line.number();
    StringRef Source = Line.word();
    if (!isLaunchable(Call.Grid, false) || !isLaunchable(Call.Block, true) ||
        Source.size() != 1)
      return false;

    ArrayRef<Field> Fields = Kernel->second.second;
    if (Source[0] == static_cast<char>(ArgumentSource::None))
      Fields = {};
    std::string Key(Sizes.begin(), Source.end());
    Key += " " + itostr(Call.SharedBytes);
    SmallVector<uint64_t> Values;
    for (const Field &Each : Fields) {
      Values.push_back(Line.number<uint64_t>());
      if (Each.DecidesCounts)
        Key += " " + utostr(Values.back());
    }

    Calls *&Of = ByKernel[{Kernel->first, Device}];
    if (!Of)
      Of = &All.emplace_back(Kernel->second.first, Device);
    if (Of->Launches.size() == MostLaunches && !Of->Launches.contains(Key)) {
      Shapes[Number] = &Of->Others;
      return true;
    }
    auto [Entry, IsNew] = Of->Launches.try_emplace(Key, TimedLaunch{Call});
    Shapes[Number] = &Entry->second.Nanoseconds;
    if (!IsNew)
      return true;
    Launch &First = Entry->second.Call;
    for (auto [Each, Bits] : zip(Fields, Values))
      if (std::optional<Scalar> Value = Each.decode(Bits);
          Value && Each.DecidesCounts) {
        First.Args[Each.Name] = *Value;
        if (Source[0] == static_cast<char>(ArgumentSource::Earlier))
          First.Assumed.insert(Each.Name);
      }
    return true;
  }

  bool readLaunch(Words &Line) {
    std::vector<double> *Times = Shapes.lookup(Line.number());
    Line.number();
    auto Start = Line.number<uint64_t>(), End = Line.number<uint64_t>();
    if (Times)
      Times->push_back(static_cast<double>(End - Start));
    return Times && End >= Start;
  }

  const std::string &Path;
  std::map<uint32_t, std::pair<std::string, std::vector<Field>>> Kernels;
  std::map<std::pair<uint32_t, uint32_t>, Calls *> ByKernel;
  DenseMap<uint64_t, std::vector<double> *> Shapes;
  /// The dynamic shared memory of the shape that follows.
  int64_t NextSharedBytes = 0;
};

/// Joins the files of all processes.
class Merger {
public:
  void add(FileReader &File, const std::string &Path) {
    for (const std::string &Remark : File.Remarks)
      Result.Warnings.push_back({{Path}, "CUPTI said: " + Remark});
    if (File.Unnamed != 0)
      Result.Warnings.push_back(
          {{Path},
           utostr(File.Unnamed) +
               " launches have no arguments, as CUPTI did "
               "not name their kernels when they were made"});
    if (!File.Fault.empty())
      Result.Warnings.push_back(
          {{Path}, "the trace is incomplete: " + File.Fault});
    else if (!File.IsWhole)
      Result.Warnings.push_back({{Path},
                                 "the process did not exit normally, so its "
                                 "last launches may be missing"});
    if (File.Dropped != 0)
      Result.Warnings.push_back({{Path},
                                 utostr(File.Dropped) +
                                     " records were dropped, as launches came "
                                     "faster than they were written"});
    if (File.Untimed != 0)
      Result.Warnings.push_back(
          {{Path},
           utostr(File.Untimed) + " launches have no time, and are left out"});
    for (Calls &Of : File.All) {
      const auto &[GpuName, Sms] = File.Devices[Of.Device];
      for (auto &Entry : Of.Launches)
        if (!Entry.second.Nanoseconds.empty())
          add(kernel(GpuName, Sms, Of.Kernel), Entry.first(),
              std::move(Entry.second));
      if (!Of.Others.empty())
        append_range(kernel(GpuName, Sms, Of.Kernel).Others, Of.Others);
    }
  }

  Timings Result;

private:
  TimedKernel &kernel(const std::string &GpuName, int64_t Sms,
                      const std::string &Name) {
    Result.Gpus[GpuName].Sms = Sms;
    return Result.Gpus[GpuName].Kernels[Name];
  }

  void add(TimedKernel &To, StringRef Key, TimedLaunch Launch) {
    StringMap<size_t> &Known = Places[&To];
    if (auto Place = Known.find(Key); Place != Known.end()) {
      append_range(To.Launches[Place->second].Nanoseconds, Launch.Nanoseconds);
    } else if (Known.size() == MostLaunches) {
      append_range(To.Others, Launch.Nanoseconds);
    } else {
      Known[Key] = To.Launches.size();
      To.Launches.push_back(std::move(Launch));
    }
  }

  std::map<const TimedKernel *, StringMap<size_t>> Places;
};

Expected<std::set<std::string>> filesOf(ArrayRef<std::string> Paths) {
  namespace fs = std::filesystem;
  std::set<std::string> Files;
  std::set<fs::path> Seen;
  auto Add = [&](const fs::path &File) {
    if (Seen.insert(fs::weakly_canonical(File)).second)
      Files.insert(File.string());
  };
  for (const std::string &Path : Paths) {
    if (!fs::exists(Path))
      return inputError("there is no trace '" + Path +
                        "'; 'roofline run -- PROGRAM' records one");
    if (!fs::is_directory(Path)) {
      Add(Path);
      continue;
    }
    bool HasAny = false;
    for (const fs::directory_entry &Entry : fs::directory_iterator(Path))
      if (Entry.path().extension() == TraceExtension &&
          Entry.is_regular_file()) {
        Add(Entry.path());
        HasAny = true;
      }
    if (!HasAny)
      return inputError("'" + Path +
                        "' holds no trace; the program did not start CUDA, or "
                        "could not be traced");
  }
  return Files;
}

} // namespace

Expected<Timings> readTraces(ArrayRef<std::string> Paths) {
  Expected<std::set<std::string>> Files = filesOf(Paths);
  if (!Files)
    return Files.takeError();
  Merger Whole;
  for (const std::string &Path : *Files) {
    auto Text = MemoryBuffer::getFile(Path, false, false);
    if (!Text)
      return inputError(Text.getError().message(), {Path});
    FileReader File(Path);
    if (Error Wrong = File.read((*Text)->getBuffer()))
      return Wrong;
    Whole.add(File, Path);
  }
  return std::move(Whole.Result);
}

} // namespace roofline
