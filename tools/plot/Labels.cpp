#include "tools/plot/Labels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace roofline {

PagePoint Rect::nearest(PagePoint To) const {
  return {std::clamp(To.X, Left, Right), std::clamp(To.Y, Top, Bottom)};
}

static bool crosses(const Rect &Area, PagePoint From, PagePoint To) {
  if (!Area.overlaps({std::min(From.X, To.X), std::min(From.Y, To.Y),
                      std::max(From.X, To.X), std::max(From.Y, To.Y)}))
    return false;
  int Sides = 0;
  for (double X : {Area.Left, Area.Right})
    for (double Y : {Area.Top, Area.Bottom})
      Sides += (To.X - From.X) * (Y - From.Y) > (To.Y - From.Y) * (X - From.X)
                   ? 1
                   : -1;
  return std::abs(Sides) != 4;
}

bool LabelPlacer::isFree(const Rect &Wanted) const {
  return Frame.holds(Wanted) &&
         std::ranges::none_of(
             Reserved, [&](const Rect &B) { return B.overlaps(Wanted); });
}

bool LabelPlacer::isOnLine(const Rect &Wanted) const {
  return std::ranges::any_of(Lines, [&](auto Line) {
    return crosses(Wanted, Line.first, Line.second);
  });
}

double LabelPlacer::costOf(const Rect &Label, PagePoint Anchor) const {
  constexpr double OnLine = 25, LeaderOverLabel = 40;
  PagePoint End = Label.nearest(Anchor);
  double Cost = std::hypot(End.X - Anchor.X, End.Y - Anchor.Y);
  for (auto [From, To] : Lines)
    Cost += crosses(Label, From, To) ? OnLine : 0;
  for (const Rect &Other : Placed)
    Cost += crosses(Other, Anchor, End) ? LeaderOverLabel : 0;
  return Cost;
}

std::optional<Rect> LabelPlacer::place(PagePoint Anchor, double Width,
                                       double Height) {
  constexpr int Directions = 24, Step = 6, Rings = 50;
  std::optional<Rect> Best;
  double Least = HUGE_VAL;
  for (int Reach = Step; Reach <= Step * Rings && Reach < Least; Reach += Step)
    for (int Turn = 0; Turn < Directions; ++Turn) {
      double Angle = 2 * std::numbers::pi * Turn / Directions,
             Cos = std::cos(Angle), Sin = std::sin(Angle),
             Edge = std::max(std::abs(Cos), std::abs(Sin));
      Rect Label = Rect::around({Anchor.X + Cos * (Reach + Width / 2 / Edge),
                                 Anchor.Y + Sin * (Reach + Height / 2 / Edge)},
                                Width, Height);
      if (!isFree(Label))
        continue;
      // Beside a point reads better than above or below it.
      if (double Cost = costOf(Label, Anchor) + std::abs(Sin) - Cos / 2;
          Cost < Least) {
        Least = Cost;
        Best = Label;
      }
    }
  if (Best) {
    reserve(*Best);
    Placed.push_back(*Best);
    avoid(Anchor, Best->nearest(Anchor));
  }
  return Best;
}

} // namespace roofline
