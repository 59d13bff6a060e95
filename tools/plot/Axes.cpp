#include "tools/plot/Axes.h"

#include "support/Units.h"

#include <cmath>
#include <numbers>

using namespace llvm;

namespace roofline {

Axes::Axes(const Chart &Of, Rect Frame) : Frame(Frame) {
  // Room for a diagonal's label before its ridge, and a ceiling's after it.
  constexpr double BeforeRidge = 20, AfterRidge = 8, Margin = 0.2,
                   ForLabels = 0.45;
  std::vector<double> Xs, Ys;
  for (const Chart::Series &Each : Of.Launches) {
    for (const Chart::Point &P : Each.Points) {
      Xs.push_back(P.X);
      Ys.push_back(P.Y);
    }
    if (Each.Range)
      append_values(Xs, Each.Range->first, Each.Range->second);
  }
  for (const Chart::Ceiling &Flat : Of.Flats) {
    append_values(Ys, Flat.Value, Flat.Value / BeforeRidge);
    for (const Chart::Ceiling &Diagonal : Of.Diagonals)
      append_values(Xs, Flat.Value / Diagonal.Value / BeforeRidge,
                    Flat.Value / Diagonal.Value * AfterRidge);
  }
  if (Xs.empty())
    Xs = {1};
  if (Ys.empty())
    Ys = {1e12};
  Left = std::floor(std::log10(*min_element(Xs)) - Margin);
  Right = std::ceil(std::log10(*max_element(Xs)) + Margin);
  Bottom = std::floor(std::log10(*min_element(Ys)) - Margin);
  Top = std::max(std::log10(*max_element(Ys)) + ForLabels, Bottom + 1);
}

PagePoint Axes::at(double X, double Y) const {
  return {std::lerp(Frame.Left, Frame.Right,
                    (std::log10(X) - Left) / (Right - Left)),
          std::lerp(Frame.Bottom, Frame.Top,
                    (std::log10(Y) - Bottom) / (Top - Bottom))};
}

double Axes::leastX() const { return std::pow(10, Left); }
double Axes::mostX() const { return std::pow(10, Right); }
double Axes::leastY() const { return std::pow(10, Bottom); }

static std::string numberOf(int Exponent) {
  constexpr int Plain = 4, Prefixed = 24;
  if (Exponent < -Plain || Exponent > Prefixed)
    return "1e" + std::to_string(Exponent);
  return Exponent <= Plain ? rounded(std::pow(10, Exponent))
                           : withUnit(std::pow(10, Exponent), "");
}

void Axes::draw(const Chart &Of, Canvas &On) const {
  constexpr Colour Black = 0, Grid = 0xE4E4E4;
  constexpr double Size = 9, Thin = 0.6, MostNumbers = 12;
  for (bool IsX : {true, false}) {
    double Low = IsX ? Left : Bottom, High = IsX ? Right : Top;
    int Step = static_cast<int>(std::ceil((High - Low) / MostNumbers));
    for (int Exponent = static_cast<int>(Low); Exponent <= High;
         Exponent += Step)
      for (int Times = 1; Times < (Step == 1 ? 10 : 2); ++Times) {
        double Value = Times * std::pow(10, Exponent),
               Length = Times == 1 ? 4 : 2;
        if (Exponent + std::log10(Times) > High)
          break;
        PagePoint Foot = IsX ? at(Value, leastY()) : at(leastX(), Value);
        On.line(Foot,
                IsX ? PagePoint{Foot.X, Foot.Y + Length}
                    : PagePoint{Foot.X - Length, Foot.Y},
                Black, Thin);
        if (Times != 1)
          continue;
        On.line(Foot,
                IsX ? PagePoint{Foot.X, Frame.Top}
                    : PagePoint{Frame.Right, Foot.Y},
                Grid, Thin);
        On.text(IsX ? PagePoint{Foot.X, Foot.Y + 12}
                    : PagePoint{Foot.X - 7, Foot.Y},
                numberOf(Exponent), Size, Black, IsX ? 0.5 : 1);
      }
  }
  for (double X : {Frame.Left, Frame.Right})
    On.line({X, Frame.Top}, {X, Frame.Bottom}, Black, Thin);
  for (double Y : {Frame.Top, Frame.Bottom})
    On.line({Frame.Left, Y}, {Frame.Right, Y}, Black, Thin);
  double Middle = (Frame.Left + Frame.Right) / 2;
  On.text({Middle, Frame.Top - 15},
          On.fitted(Of.Title, 12, Frame.Right - Frame.Left), 12, Black, 0.5);
  On.text({Middle, Frame.Bottom + 28}, Of.XLabel, 10, Black, 0.5);
  On.text({Frame.Left - 48, (Frame.Top + Frame.Bottom) / 2}, Of.YLabel, 10,
          Black, 0.5, -std::numbers::pi / 2);
}

} // namespace roofline
