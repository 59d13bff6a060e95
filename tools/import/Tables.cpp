#include "tools/import/Tables.h"

#include "tools/import/Csv.h"
#include "tools/import/Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {
namespace {

constexpr std::array Delimiters{',', ';', '\t', '|'};

class Scanner {
public:
  Scanner(MemoryBuffer &File, TableListener &Listener)
      : File(File), Listener(Listener), Rest(File.getBuffer()) {
    Rest.consume_front("\xEF\xBB\xBF");
  }

  Error run() {
    while (!Rest.empty())
      if (Error Wrong = scan(nextLine()))
        return Wrong;
    if (HasHeader)
      return Error::success();
    return inputError(
        FirstError.empty()
            ? "it has no table of kernels by ncu, nvprof, nsys or rocprof; "
              "those write CSV when given --csv or --format csv"
            : "the profiler failed: " + FirstError,
        {File.getBufferIdentifier().str()});
  }

private:
  StringRef nextLine() {
    // Pages that have been read need not stay in memory.
    constexpr size_t Stretch = 32 << 20;
    StringRef Text =
        Rest.take_until([](char C) { return C == '\n' || C == '\r'; });
    size_t Before = Rest.size();
    Rest = Rest.drop_front(Text.size());
    Rest.consume_front("\r");
    Rest.consume_front("\n");
    if (Before / Stretch != Rest.size() / Stretch)
      File.dontNeedIfMmap();
    ++Line;
    return Text;
  }

  Error error(const Twine &Message, unsigned At) const {
    return inputError(Message, {File.getBufferIdentifier().str(), At});
  }

  Error scan(StringRef Text) {
    if (StringRef Log = Text.trim("\",;\t "); Log.starts_with("==")) {
      if (FirstError.empty() && Log.starts_with("==ERROR== "))
        FirstError = Log.split(' ').second;
      // Before CUDA 9, nvprof gave these a table of their own.
      IsAboutApi = Log.ends_with("API calls:");
      Listener.log(Log, Line);
      return Error::success();
    }
    bool HasOpenQuote = Text.count('"') % 2 != 0;
    if (HasOpenQuote && isHeaderButForQuotes(Text))
      return openQuote(Line);
    if (!InTable) {
      findHeader(Text);
      return Error::success();
    }
    unsigned First = Line;
    bool IsWhole = Splitter.begin(Text, Delimiter);
    if ((HasOpenQuote || !IsWhole) && isMeantAsRow(Text))
      if (Error Wrong = IsWhole ? openQuote(Line) : readRestOfCell())
        return Wrong;
    if (none_of(filled(), isFigure) && Line == First)
      return scanWords(Text);
    if (Text.end() == File.getBufferEnd() && !Text.ends_with("\""))
      Listener.cutShort(Line);
    if (isStray() || filled().size() <= ForeignWidth)
      return Error::success();
    ExpectsUnits = false;
    ForeignWidth = 0;
    return addRow(filled(), First);
  }

  Error openQuote(unsigned At) const {
    return error("a quote on this line is never closed; add the missing one",
                 At);
  }

  bool isHeaderButForQuotes(StringRef Text) {
    std::string Bare = join(split(Text, '"'), "");
    return any_of(Delimiters, [&](char Mark) {
      return Splitter.begin(Bare, Mark) && Header::recognize(filled());
    });
  }

  /// For a line with a quote astray, which may be the program's own output.
  bool isMeantAsRow(StringRef Text) const {
    if (!isStray())
      return filled().size() > ForeignWidth;
    if (Rest.empty() && Text.starts_with("\""))
      return true;
    // The quote may hide the cells after it.
    auto Pieces = to_vector(split(Text, Delimiter));
    return Pieces.size() >= Current->Columns.size() &&
           any_of(Pieces,
                  [](StringRef Piece) { return isFigure(Piece.trim("\" ")); });
  }

  /// A cell of prose may hold line breaks. One that lacks its closing quote
  /// runs into the opening quote of a later cell instead.
  Error readRestOfCell() {
    unsigned First = Line;
    for (bool IsWhole = false; !IsWhole;) {
      if (Rest.empty())
        return Line != First ? openQuote(First)
                             : error("the file ends inside a quoted cell; it "
                                     "was cut short, or lacks a quote",
                                     First);
      StringRef Text = nextLine();
      std::string Plain = join(split(Text, "\"\""), "");
      if (StringRef After = StringRef(Plain).split('"').second.ltrim(' ');
          !After.empty() && After[0] != Delimiter)
        return openQuote(First);
      IsWhole = Splitter.resume(Text);
    }
    for (auto [Under, Cell] : zip(Current->Columns, filled()))
      if (Under.Is != ColumnRole::Other && Under.Is != ColumnRole::Text &&
          StringRef(Cell).contains('\n'))
        return openQuote(First);
    return Error::success();
  }

  bool findHeader(StringRef Text) {
    for (char Mark : Delimiters)
      if (Text.contains(Mark) && Splitter.begin(Text, Mark))
        if (std::optional<Header> Found = Header::recognize(filled())) {
          auto Same = [](const Column &A, const Column &B) {
            return A.Title == B.Title;
          };
          IsNew |=
              !Current || !llvm::equal(Current->Columns, Found->Columns, Same);
          Current = std::move(Found);
          Current->Line = Line;
          Delimiter = Mark;
          ForeignWidth = 0;
          HasHeader = ExpectsUnits = true;
          InTable = !std::exchange(IsAboutApi, false);
          return true;
        }
    return false;
  }

  /// A line in a table with no figure: units, a header, or text.
  Error scanWords(StringRef Text) {
    if (ExpectsUnits && isUnits(filled())) {
      for (auto [Into, Unit] : zip(Current->Columns, filled()))
        if (!Unit.empty())
          Into.Unit = Unit;
      ExpectsUnits = false;
      return Error::success();
    }
    if (findHeader(Text) || !Splitter.begin(Text, Delimiter) || isStray())
      return Error::success();
    size_t Needed =
        std::max(*Current->placeOf(ColumnRole::Kernel),
                 Current->placeOf(ColumnRole::MetricName).value_or(0));
    if (Current->isLong() && filled().size() > Needed)
      return addRow(filled(), Line);
    // nsys and ncu print other tables below and among the kernels' rows.
    if (filled().size() <= Needed || any_of(filled(), Header::isTitle))
      ForeignWidth = filled().size();
    return Error::success();
  }

  static bool isFigure(StringRef Cell) {
    return !Cell.empty() && (readNumber(Cell) || isMissing(Cell));
  }

  bool isUnits(ArrayRef<std::string> Cells) const {
    size_t Name = *Current->placeOf(ColumnRole::Kernel);
    return !Current->isLong() && !Cells.empty() &&
           Splitter.cells().size() > 1 &&
           (Name >= Cells.size() || Cells[Name].empty());
  }

  /// Too few cells for a row of the table.
  bool isStray() const {
    constexpr size_t Plenty = 4;
    return filled().size() < std::min(Plenty, Current->Columns.size() / 2 + 1);
  }

  ArrayRef<std::string> filled() const {
    ArrayRef<std::string> Cells = Splitter.cells();
    while (!Cells.empty() && Cells.back().empty())
      Cells = Cells.drop_back();
    return Cells;
  }

  Error addRow(ArrayRef<std::string> Cells, unsigned At) {
    if (Cells.size() > Current->Columns.size())
      return error("this row has " + Twine(Cells.size()) +
                       " cells, but its header has " +
                       Twine(Current->Columns.size()) + "; a cell with '" +
                       Twine(Delimiter) + "' in it needs quotes",
                   At);
    return Listener.row(*Current, Cells, At, std::exchange(IsNew, false));
  }

  MemoryBuffer &File;
  TableListener &Listener;
  StringRef Rest;
  unsigned Line = 0;
  CsvSplitter Splitter;
  char Delimiter = ',';
  std::optional<Header> Current;
  bool HasHeader = false, InTable = false, IsNew = false, ExpectsUnits = false,
       IsAboutApi = false;
  /// Rows of up to this many cells belong to a table about something else.
  size_t ForeignWidth = 0;
  std::string FirstError;
};

} // namespace

Error scanTables(MemoryBuffer &File, TableListener &Listener) {
  return Scanner(File, Listener).run();
}

} // namespace roofline
