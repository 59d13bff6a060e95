#include "tools/import/Reader.h"

#include "tools/import/Numbers.h"
#include "tools/import/Tables.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

/// rocprof's summaries of API calls have the same columns as those of kernels.
bool isRocmApi(const Header &Of, StringRef Name) {
  static const Regex Api("^((__)?hip[A-Z]|hsa_)[A-Za-z0-9_]*$");
  std::optional<size_t> Total = Of.placeOf(ColumnRole::Total);
  return Total && Of.Columns[*Total].Title == "TotalDurationNs" &&
         Api.match(Name);
}

constexpr size_t MostLogLines = 5;

class MarkFinder : public TableListener {
public:
  Error row(Header &Of, ArrayRef<std::string> Cells, unsigned, bool) override {
    using enum ColumnRole;
    for (auto [Under, Cell] : zip(Of.Columns, Cells))
      if (!is_contained({Kernel, Capability, Text, Grid, Block}, Under.Is))
        Evidence.add(Cell);
    return Error::success();
  }

  MarkEvidence Evidence;
};

/// Without what a profiler adds: " [1170]", " [clone .kd]" or ".kd".
StringRef bareName(StringRef Name) {
  if (size_t Open = Name.rfind(" [");
      Name.ends_with("]") && Open != StringRef::npos)
    Name = Name.take_front(Open);
  Name.consume_back(".kd");
  return Name;
}

/// "(32, 8, 1)", or nsys's "32    8    1".
Dim3 readDims(StringRef Text) {
  Dim3 Size{1, 1, 1};
  for (int64_t &Extent : Size) {
    Text = Text.drop_until(isDigit);
    if (Text.consumeInteger(10, Extent))
      return {};
  }
  return Size;
}

class ProfileReader : public TableListener {
public:
  ProfileReader(MemoryBuffer &File, Samples &Into)
      : File(File), Path(File.getBufferIdentifier()), Into(Into) {}

  void log(StringRef Text, unsigned At) override {
    bool IsTrouble = Text.starts_with("==ERROR==") ||
                     Text.starts_with("==WARNING==") ||
                     Text.contains("== Error");
    if (IsTrouble && ++LogLines <= MostLogLines)
      Into.Warnings.push_back({{Path, At}, "the profiler said: " + Text.str()});
  }

  void cutShort(unsigned At) override {
    Into.Warnings.push_back({{Path, At},
                             "this line has no end; if the file was cut short, "
                             "its figures are wrong"});
  }

  Error row(Header &Of, ArrayRef<std::string> RowCells, unsigned At,
            bool IsFirst) override {
    Table = &Of;
    Cells = RowCells;
    Line = At;
    if (IsFirst) {
      ByDevice.clear();
      Places.clear();
      ListsApi = false;
    }
    if (Of.has(ColumnRole::Category) &&
        !cell(ColumnRole::Category).contains_insensitive("kernel")) {
      ListsApi |= cell(ColumnRole::Category).contains_insensitive("api");
      setScopes();
      return Error::success();
    }
    StringRef Name = cell(ColumnRole::Kernel);
    if (Cells[0] == "Total")
      return Error::success();
    if (Name.empty())
      fail("this row has no kernel name");
    else if (isRocmApi(Of, Name))
      leaveOutCall(Name);
    else if (!Name.starts_with("[") && cell(ColumnRole::Kind) != "API calls" &&
             !(Of.has(ColumnRole::GridX) && isMissing(cell(ColumnRole::GridX))))
      readRow(bareName(join(split(Name, "\u00A0"), " ")));
    return Failure.empty() ? Error::success()
                           : inputError(Failure, {Path, Line});
  }

private:
  void fail(const Twine &Message) {
    if (Failure.empty())
      Failure = Message.str();
  }

  void setScopes() {
    if (Table->has(ColumnRole::Category))
      for (auto &Each : ByDevice)
        Each.second->Lists =
            ListsApi ? SampleTable::GpuWorkAndApi : SampleTable::GpuWork;
  }

  void leaveOutCall(StringRef Name) {
    if (!std::exchange(LeftOutCalls, true))
      Into.Warnings.push_back(
          {{Path, Line},
           "HIP and HSA calls such as '" + Name.str() + "' are left out"});
  }

  StringRef cell(ColumnRole Wanted) const {
    std::optional<size_t> Place = Table->placeOf(Wanted);
    return Place < Cells.size() && Place ? StringRef(Cells[*Place]) : "";
  }

  char decimalMark() {
    if (!Mark) {
      MarkFinder Finder;
      // The reading proper comes to the same fault.
      consumeError(scanTables(File, Finder));
      Mark = Finder.Evidence.decimalMark();
    }
    return *Mark;
  }

  /// \p IsWhole says that profilers never give it three decimals.
  double number(StringRef Text, StringRef Of, bool IsWhole) {
    constexpr double Largest = 1e30;
    std::optional<Spelled> Number = readNumber(Text);
    if (!Number || Number->value() > Largest) {
      if (!isMissing(Text))
        fail("'" + Text.take_front(40) + "' is not a value that '" + Of +
             "' can have");
      return NAN;
    }
    if (!Number->isAmbiguous())
      return Number->value();
    if (decimalMark() == 0 && !IsWhole)
      fail("'" + Text + "' for '" + Of +
           "' may have decimals or thousands, and no other number settles it; "
           "export in base units, or write it without grouping and with four "
           "decimals");
    return Number->Mark == decimalMark() ? *Number->AsFraction
                                         : *Number->AsWhole;
  }

  int64_t count(ColumnRole Which, int64_t Otherwise) {
    constexpr double Largest = 1e15;
    if (!Table->has(Which) ||
        (Which != ColumnRole::Calls && isMissing(cell(Which))))
      return Otherwise;
    StringRef Title = Table->Columns[*Table->placeOf(Which)].Title;
    double Value = number(cell(Which), Title, true);
    if (Value <= Largest && Value == std::floor(Value))
      return static_cast<int64_t>(Value);
    fail("'" + cell(Which) + "' is not a count, as '" + Title + "' must be");
    return Otherwise;
  }

  double reading(StringRef Counter, StringRef Metric, StringRef Text,
                 StringRef Unit) {
    if (isMissing(Text))
      return NAN;
    std::optional<double> Scale = scaleOf(Counter, Unit);
    if (!Scale)
      fail(Unit.empty() ? "'" + Metric.str() + "' has no unit"
                        : "'" + Unit.str() + "' is not a known unit for '" +
                              Metric.str() + "'");
    return Scale.value_or(1) *
           number(Text, Metric, Scale == 1 && !Counter.contains(".p"));
  }

  Shape shape() {
    using enum ColumnRole;
    Shape Size{readDims(cell(Grid)), readDims(cell(Block))};
    auto Axes = [&](ColumnRole X, ColumnRole Y, ColumnRole Z) {
      return Dim3{count(X, 0), count(Y, 1), count(Z, 1)};
    };
    if (Table->has(BlockX))
      Size = {Axes(GridX, GridY, GridZ), Axes(BlockX, BlockY, BlockZ)};
    if (Table->has(ThreadsX) && !is_contained(Size.Block, 0))
      for (auto [Blocks, Threads, Width] :
           zip(Size.Grid, Axes(ThreadsX, ThreadsY, ThreadsZ), Size.Block))
        Blocks = (Threads + Width - 1) / Width;
    return is_contained(Size.Grid, 0) || is_contained(Size.Block, 0) ? Shape()
                                                                     : Size;
  }

  SampleTable &tableOfDevice() {
    // ncu's devices are numbers; the others' are "NAME (0)".
    StringRef Device = cell(ColumnRole::DeviceName);
    if (Device.empty() && any_of(cell(ColumnRole::Device), isAlpha) &&
        !isMissing(cell(ColumnRole::Device)))
      Device = cell(ColumnRole::Device).rsplit(" (").first;
    SampleTable *&Found =
        ByDevice[(Device + cell(ColumnRole::Capability)).str()];
    if (Found)
      return *Found;
    Found = &Into.Tables.emplace_back(SampleTable{Path, Device.str()});
    Found->IsSummary = Table->has(ColumnRole::Calls);
    setScopes();
    constexpr double Highest = 100;
    if (std::optional<Spelled> Version =
            readNumber(cell(ColumnRole::Capability));
        Version && Version->value() < Highest)
      Found->Capability = static_cast<int>(std::lround(10 * Version->value()));
    return *Found;
  }

  /// The rows of a launch need not be together, as after sorting by metric.
  Sample &sampleOf(StringRef Name, StringRef Counter = "") {
    Owner = &tableOfDevice();
    auto Kernel = Owner->Kernels.find(Name);
    if (Kernel == Owner->Kernels.end())
      Kernel = Owner->Kernels.try_emplace(Name.str()).first;
    if (Owner->Kernels.size() > MostKernels)
      fail("it has more than " + Twine(MostKernels) + " different kernels");
    std::vector<Sample> &All = Kernel->second;
    Sample Next{Into.intern(shape()),
                count(ColumnRole::Calls, 1),
                count(ColumnRole::Id, -1),
                {},
                Line};
    if (Table->isLong() || Next.Id >= 0 ||
        Table->has(ColumnRole::CounterName)) {
      hash_code Call =
          hash_combine(cell(ColumnRole::Process), cell(ColumnRole::Device),
                       Next.Id, Next.Size);
      if (Table->has(ColumnRole::CounterName))
        Call = hash_combine(Call, cell(ColumnRole::Dispatch),
                            cell(ColumnRole::Start));
      auto Whose = static_cast<uint64_t>(Call);
      auto [Place, IsNew] = Places.try_emplace({&All, Whose}, All.size());
      if (!IsNew) {
        // Runs that were put end to end repeat their header and their IDs.
        Sample &Known = All[Place->second];
        if (Known.Line > Table->Line ||
            (Table->isLong() && !Known.Values.find(Counter)))
          return Known;
        Place->second = All.size();
      }
    }
    return All.emplace_back(std::move(Next));
  }

  void readRow(StringRef Name) {
    if (cell(ColumnRole::Grid).starts_with("(0")) {
      if (std::exchange(LastFailed, cell(ColumnRole::Id).str()) !=
          cell(ColumnRole::Id))
        Into.Warnings.push_back(
            {{Path, Line},
             "launch " + LastFailed +
                 " failed in the profiler, and is left out"});
      return;
    }
    if (Table->isLong())
      return readMetric(Name);
    Sample &Launch = sampleOf(Name);
    readTime(Launch);
    for (auto [Index, Under] : enumerate(Table->Columns)) {
      if (Under.Is != ColumnRole::Other)
        continue;
      if (!Under.Counter)
        Under.Counter = Into.intern(counterNamed(Under.Title, Under.Unit));
      if (!Under.Counter->empty())
        Launch.Values.add(
            Under.Counter,
            reading(*Under.Counter, Under.Title,
                    Index < Cells.size() ? StringRef(Cells[Index]) : "",
                    Under.Unit));
    }
  }

  void readMetric(StringRef Name) {
    StringRef Metric = cell(ColumnRole::MetricName),
              Unit = cell(ColumnRole::MetricUnit),
              Text = cell(Table->has(ColumnRole::Value) ? ColumnRole::Value
                                                        : ColumnRole::Average);
    std::string Counter = counterNamed(Metric, Unit);
    Sample &Launch = sampleOf(Name, Counter);
    if (Metric.contains("device__attribute_display_name"))
      Owner->Device = Text;
    if (!Counter.empty())
      Launch.Values.add(Into.intern(Counter),
                        reading(Counter, Metric, Text, Unit));
  }

  void readTime(Sample &Launch) {
    using enum ColumnRole;
    // Averages are rounded to a nanosecond or a tenth of one.
    for (ColumnRole Which : {Total, Average, Duration})
      if (std::optional<size_t> Place = Table->placeOf(Which)) {
        const Column &Under = Table->Columns[*Place];
        double Time =
            reading(DurationCounter, Under.Title, cell(Which), Under.Unit);
        Launch.Values.add(
            Into.intern(DurationCounter),
            Which == Total
                ? Time / static_cast<double>(std::max<int64_t>(Launch.Calls, 1))
                : Time);
      }
    if (!Table->has(Start) || !Table->has(End) || Table->has(Duration))
      return;
    // Timestamps have more digits than a double keeps.
    auto Stamp = [&](ColumnRole Which) {
      std::string Digits = cell(Which).str();
      if (std::optional<Spelled> Number = readNumber(Digits);
          Number && Number->AsWhole)
        erase_if(Digits, [](char C) { return isPrint(C) && !isAlnum(C); });
      erase_if(Digits,
               [](char C) { return C == ' ' || C == '\'' || !isASCII(C); });
      uint64_t Value = 0;
      if (StringRef(Digits).getAsInteger(10, Value))
        fail("'" + cell(Which) +
             "' is not a whole timestamp; a spreadsheet may have rounded it");
      return Value;
    };
    uint64_t From = Stamp(Start), To = Stamp(End);
    if (To < From)
      fail("this launch ends before it starts");
    Launch.Values.add(Into.intern(DurationCounter),
                      static_cast<double>(To - From));
  }

  MemoryBuffer &File;
  std::string Path;
  Samples &Into;
  std::optional<char> Mark;
  size_t LogLines = 0;
  bool LeftOutCalls = false, ListsApi = false;
  StringMap<SampleTable *> ByDevice;
  DenseMap<std::pair<const void *, uint64_t>, size_t> Places;
  std::string LastFailed = "none";

  // The row in hand.
  Header *Table = nullptr;
  ArrayRef<std::string> Cells;
  unsigned Line = 0;
  SampleTable *Owner = nullptr;
  std::string Failure;
};

} // namespace

Error readProfile(MemoryBuffer &File, Samples &Into) {
  size_t Before = Into.Tables.size();
  ProfileReader Reader(File, Into);
  if (Error Wrong = scanTables(File, Reader))
    return Wrong;
  if (Into.Tables.size() == Before)
    return inputError("its table has no kernels",
                      {File.getBufferIdentifier().str()});
  return Error::success();
}

} // namespace roofline
