#include "tools/plot/Picture.h"

#include "support/Units.h"
#include "tools/html/Escape.h"
#include "tools/plot/Axes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

constexpr double PageWidth = 600, TextSize = 8, LineHeight = 11, Radius = 3.2;
constexpr Rect PlotArea{64, 30, 578, 350};
/// Past the first number, launches get numbers and a key; past the second, no
/// label; past the third, no point.
constexpr size_t MostNamed = 10, MostLabelled = 40, MostDrawn = 2000;

// Okabe and Ito's colours, which stay apart with any colour blindness.
constexpr Colour Black = 0, Blue = 0x0072B2, Vermilion = 0xD55E00,
                 Green = 0x009E73, Purple = 0xCC79A7, Orange = 0xE69F00,
                 Sky = 0x56B4E9, Grey = 0x777777;
constexpr std::array Palette{Blue, Vermilion, Green, Purple, Orange, Sky, Grey};

Colour colourOf(Limiter Level) {
  return Level == Limiter::Dram ? Blue
         : Level == Limiter::L2 ? Green
                                : Vermilion;
}

double radiusOf(const Chart::Series &Launch) {
  constexpr double Smallest = 0.5, OfWhole = 4;
  return Radius * (Launch.Share ? std::clamp(OfWhole * std::sqrt(*Launch.Share),
                                             Smallest, OfWhole)
                                : 1);
}

int cornersOf(Limiter Level) {
  return Level == Limiter::Dram ? 0 : Level == Limiter::L2 ? 4 : 3;
}

class Painter {
public:
  explicit Painter(const Chart &Of)
      : Of(Of), Shown(ArrayRef(Of.Launches).take_front(MostDrawn)),
        Scale(Of, PlotArea), Room(PlotArea) {
    for (const Chart::Series &Each : Shown)
      for (const Chart::Point &P : Each.Points) {
        Levels.insert(P.Level);
        Kinds.insert(P.IsMeasured);
        double Side = 2 * radiusOf(Each) + 2;
        Room.reserve(Rect::around(at(P), Side, Side));
      }
    auto Assign = [&](Precision P) {
      PrecisionInks.try_emplace(P,
                                Palette[PrecisionInks.size() % Palette.size()]);
    };
    Assign(Fp32);
    for (const Chart::Ceiling &Flat : Of.Flats)
      Assign(Flat.Of);
    for (const Chart::Series &Each : Shown)
      Assign(Each.Of);
    ColoursLevels = Of.Diagonals.size() > 1 || Levels.size() > 1;
  }

  Expected<Picture> paint(ImageFormat Format) {
    Scale.draw(Of, On);
    drawCeilings();
    for (const Chart::Series &Each : Shown)
      drawLinks(Each);
    labelCeilings();
    labelLaunches();
    for (bool IsMeasured : {false, true})
      for (const Chart::Series &Each : reverse(Shown))
        for (const Chart::Point &P : Each.Points)
          if (P.IsMeasured == IsMeasured)
            On.marker(at(P), radiusOf(Each), cornersOf(P.Level),
                      inkOf(Each, P.Level), IsMeasured);
    drawLegend();
    drawKey();
    listUnplotted();
    if (Error Wrong =
            On.save(Format, PageWidth, std::ceil(Below)).moveInto(Result.Bytes))
      return Wrong;
    if (Format == ImageFormat::Svg)
      Result.Bytes.insert(Result.Bytes.rfind("</svg>"), tooltips());
    return std::move(Result);
  }

private:
  PagePoint at(const Chart::Point &P) const { return Scale.at(P.X, P.Y); }

  Colour inkOf(const Chart::Series &Launch, Limiter Level) const {
    return ColoursLevels ? colourOf(Level) : PrecisionInks.at(Launch.Of);
  }
  Colour inkOf(const Chart::Ceiling &Line) const {
    if (Line.Level == Limiter::Compute || Line.Level == Limiter::Issue)
      return ColoursLevels ? Black : PrecisionInks.at(Line.Of);
    return ColoursLevels ? colourOf(Line.Level) : Black;
  }

  static double highest(ArrayRef<Chart::Ceiling> Lines) {
    return Lines.empty() ? 0 : max_element(Lines, [](auto &A, auto &B) {
                                 return A.Value < B.Value;
                               })->Value;
  }

  std::pair<PagePoint, PagePoint> endsOfFlat(const Chart::Ceiling &Flat) const {
    double From = Of.Diagonals.empty() ? Scale.leastX()
                                       : Flat.Value / highest(Of.Diagonals);
    return {Scale.at(From, Flat.Value), Scale.at(Scale.mostX(), Flat.Value)};
  }
  std::pair<PagePoint, PagePoint>
  endsOfDiagonal(const Chart::Ceiling &Line) const {
    double From = std::max(Scale.leastX(), Scale.leastY() / Line.Value),
           To = highest(Of.Flats) / Line.Value;
    return {Scale.at(From, From * Line.Value), Scale.at(To, To * Line.Value)};
  }
  /// With no ceiling above them, they would have no end.
  ArrayRef<Chart::Ceiling> diagonals() const {
    return ArrayRef(Of.Diagonals).take_front(Of.Flats.empty() ? 0 : -1);
  }

  void drawCeilings() {
    constexpr double Width = 1.4, Dash = 4;
    auto Draw = [&](const Chart::Ceiling &Line,
                    std::pair<PagePoint, PagePoint> Ends) {
      On.line(Ends.first, Ends.second, inkOf(Line), Width,
              Line.IsEstimate ? Dash : 0);
      Room.avoid(Ends.first, Ends.second);
    };
    for (const Chart::Ceiling &Line : diagonals())
      Draw(Line, endsOfDiagonal(Line));
    for (const Chart::Ceiling &Flat : Of.Flats)
      Draw(Flat, endsOfFlat(Flat));
  }

  void label(PagePoint Anchor, StringRef Text, Colour Ink) {
    constexpr double Near = 9;
    std::optional<Rect> Place =
        Room.place(Anchor, On.widthOf(Text, TextSize) + 3, LineHeight - 1);
    if (!Place)
      return;
    if (PagePoint End = Place->nearest(Anchor);
        std::hypot(End.X - Anchor.X, End.Y - Anchor.Y) > Near)
      On.line(Anchor, End, Grey, 0.4);
    On.text(
        {(Place->Left + Place->Right) / 2, (Place->Top + Place->Bottom) / 2},
        Text, TextSize, Ink, 0.5);
    Result.Labels.push_back(*Place);
  }

  /// On the first free stretch from \p From on, above the line or else below.
  void labelAlong(const Chart::Ceiling &Line, PagePoint From, PagePoint To) {
    constexpr double Side = 8, Gap = 7.5, Step = 4;
    double Width = On.widthOf(Line.Label, TextSize),
           Length = std::hypot(To.X - From.X, To.Y - From.Y);
    PagePoint Along{(To.X - From.X) / Length, (To.Y - From.Y) / Length};
    bool IsBackwards = Along.X < 0;
    PagePoint Up{IsBackwards ? -Along.Y : Along.Y, -std::abs(Along.X)};
    for (double Lift : {Gap, -Gap})
      for (int Steps = 1; Steps * Step + Width < Length; ++Steps) {
        auto At = [&](double Into) {
          return PagePoint{
              From.X + Along.X * (Steps * Step + Into) + Up.X * Lift,
              From.Y + Along.Y * (Steps * Step + Into) + Up.Y * Lift};
        };
        std::vector<Rect> Parts;
        for (int Part = 0; Part * Side < Width; ++Part)
          Parts.push_back(Rect::around(At((Part + 0.5) * Side), Side, Side));
        if (!all_of(Parts, [&](const Rect &B) {
              return Room.isFree(B) && !Room.isOnLine(B);
            }))
          continue;
        for (const Rect &Part : Parts)
          Room.reserve(Part);
        Result.Labels.push_back(Parts[Parts.size() / 2]);
        return On.text(At(0), Line.Label, TextSize, inkOf(Line), IsBackwards,
                       std::atan(Along.Y / Along.X));
      }
    label({(From.X + To.X) / 2, (From.Y + To.Y) / 2}, Line.Label, inkOf(Line));
  }

  void labelCeilings() {
    for (const Chart::Ceiling &Line : diagonals())
      labelAlong(Line, endsOfDiagonal(Line).first, endsOfDiagonal(Line).second);
    for (const Chart::Ceiling &Flat : Of.Flats)
      labelAlong(Flat, endsOfFlat(Flat).second, endsOfFlat(Flat).first);
    for (const Chart::Ceiling &Flat : Of.Flats)
      for (const Chart::Ceiling &Line : diagonals()) {
        double Ridge = Flat.Value / Line.Value;
        On.marker(Scale.at(Ridge, Flat.Value), 1.2, 0, Black, true);
        if (&Line == Of.Diagonals.data())
          label(Scale.at(Ridge, Flat.Value), "ridge " + rounded(Ridge), Grey);
      }
  }

  void drawLinks(const Chart::Series &Launch) {
    constexpr double Thin = 0.6, Cap = 2.5;
    for (auto [Index, P] : enumerate(Launch.Points))
      for (const Chart::Point &Q : drop_begin(Launch.Points, Index + 1))
        if (P.IsMeasured == Q.IsMeasured || P.Level == Q.Level)
          On.line(at(P), at(Q), Grey, Thin, P.Level == Q.Level ? 1.5 : 0);
    if (!Launch.Range)
      return;
    PagePoint From = Scale.at(Launch.Range->first, Launch.RangeY),
              To = Scale.at(Launch.Range->second, Launch.RangeY);
    if (To.X - From.X < Radius)
      return;
    HasRanges = true;
    Colour Ink = inkOf(Launch, Limiter::Dram);
    On.line(From, To, Ink, Thin);
    Room.avoid(From, To);
    for (PagePoint End : {From, To})
      On.line({End.X, End.Y - Cap}, {End.X, End.Y + Cap}, Ink, Thin);
  }

  void labelLaunches() {
    constexpr double WidestName = 190;
    for (const Chart::Series &Each : Shown.take_front(MostLabelled))
      label(at(*max_element(Each.Points,
                            [](auto &A, auto &B) {
                              return std::pair(A.IsMeasured, A.X) <
                                     std::pair(B.IsMeasured, B.X);
                            })),
            Shown.size() > MostNamed
                ? utostr(Each.Number)
                : On.fitted(Each.Name, TextSize, WidestName),
            Black);
  }

  void drawLegend() {
    double X = PlotArea.Left;
    auto Entry = [&](StringRef Text, double Indent) {
      On.text({X + Indent, Below}, Text, TextSize, Black);
      X += Indent + On.widthOf(Text, TextSize) + 12;
    };
    int Usual = Levels.empty() ? 0 : cornersOf(*Levels.begin());
    for (bool IsMeasured : reverse(Kinds)) {
      On.marker({X + Radius, Below}, Radius, Usual, Grey, IsMeasured);
      Entry(IsMeasured ? "measured" : "expected, from the source", 11);
    }
    for (Limiter Level : reverse(Levels))
      if (ColoursLevels) {
        On.marker({X + Radius, Below}, Radius, cornersOf(Level),
                  colourOf(Level), Kinds.contains(true));
        Entry(levelName(Level), 11);
      }
    if (!Shown.empty() && Shown[0].Share)
      Entry("area: share of the time", 0);
    if (HasRanges) {
      On.line({X, Below}, {X + 16, Below}, Grey, 0.6);
      Entry("range of intensity", 20);
    }
    if (any_of(concat<const Chart::Ceiling>(Of.Flats, Of.Diagonals),
               std::mem_fn(&Chart::Ceiling::IsEstimate))) {
      On.line({X, Below}, {X + 20, Below}, Grey, 1.4, 4);
      Entry("estimated ceiling", 24);
    }
    Below += 1.5 * LineHeight;
  }

  void drawKey() {
    constexpr size_t Columns = 3;
    if (Shown.size() <= MostNamed)
      return;
    size_t Count = std::min(Shown.size(), MostLabelled),
           Rows = divideCeil(Count, Columns);
    double Width = (PlotArea.Right - PlotArea.Left) / Columns;
    for (size_t Index = 0; Index < Count; ++Index) {
      size_t Column = Index / Rows;
      PagePoint At{PlotArea.Left + Width * static_cast<double>(Column) + 10,
                   Below + LineHeight * static_cast<double>(Index % Rows)};
      On.text(At, utostr(Shown[Index].Number), TextSize, Grey, 1);
      On.text({At.X + 4, At.Y},
              On.fitted(Shown[Index].Name, TextSize, Width - 18), TextSize,
              Black);
    }
    Below += LineHeight * (static_cast<double>(Rows) + 0.5);
    if (Of.Launches.size() > Count)
      note(formatv("{0} more launches have no number",
                   Of.Launches.size() - Count)
               .str() +
           (Of.Launches.size() > Shown.size()
                ? ", and " + utostr(Of.Launches.size() - Shown.size()) +
                      " no point"
                : ""));
  }

  void note(StringRef Text) {
    On.text({PlotArea.Left, Below},
            On.fitted(Text, TextSize, PlotArea.Right - PlotArea.Left), TextSize,
            Grey);
    Below += LineHeight;
  }

  void listUnplotted() {
    for (const auto &[Reason, Names] : Of.Unplotted) {
      std::string Line = "Not shown (" + Reason + "):";
      for (auto [Index, Name] :
           enumerate(ArrayRef(Names).take_front(MostLabelled))) {
        if (On.widthOf(Line + Name, TextSize) >
            PlotArea.Right - PlotArea.Left - 10)
          note(std::exchange(Line, "   "));
        Line.append(" ").append(Name).append(Index + 1 < Names.size() ? ","
                                                                      : "");
      }
      note(Line);
      if (Names.size() > MostLabelled)
        note("    and " + utostr(Names.size() - MostLabelled) + " more");
    }
  }

  /// Cairo draws letters as outlines, so these are also the picture's only
  /// text.
  std::string tooltips() const {
    std::string Text;
    raw_string_ostream Out(Text);
    Out << "<desc>" << escaped(Of.Title);
    for (const auto &[Reason, Names] : Of.Unplotted)
      Out << "\nNot shown (" << Reason << "): " << escaped(join(Names, ", "));
    Out << "</desc>\n";
    for (const Chart::Series &Each : reverse(Shown))
      for (const Chart::Point &P : Each.Points)
        Out << formatv("<circle class=\"point\" data-kernel=\"{0}\" "
                       "cx=\"{1:f1}\" cy=\"{2:f1}\" r=\"6\" "
                       "fill-opacity=\"0\"><title>{3}</title></circle>\n",
                       Each.Kernel, at(P).X, at(P).Y, escaped(P.Details));
    return Text;
  }

  const Chart &Of;
  ArrayRef<Chart::Series> Shown;
  Axes Scale;
  LabelPlacer Room;
  Canvas On;
  std::set<Limiter> Levels;
  std::map<Precision, Colour> PrecisionInks;
  /// Whether there are measured points, and static ones.
  std::set<bool> Kinds;
  /// Otherwise colours stand for precisions.
  bool ColoursLevels = false, HasRanges = false;
  /// The middle of the next line under the axes.
  double Below = PlotArea.Bottom + 48;
  Picture Result;
};

} // namespace

Expected<Picture> drawChart(const Chart &Of, ImageFormat Format) {
  return Painter(Of).paint(Format);
}

} // namespace roofline
