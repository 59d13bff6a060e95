#ifndef ROOFLINE_TOOLS_PLOT_LABELS_H
#define ROOFLINE_TOOLS_PLOT_LABELS_H

#include <optional>
#include <vector>

namespace roofline {

/// In points, from the top left corner.
struct PagePoint {
  double X, Y;
};

struct Rect {
  double Left, Top, Right, Bottom;

  static Rect around(PagePoint Centre, double Width, double Height) {
    return {Centre.X - Width / 2, Centre.Y - Height / 2, Centre.X + Width / 2,
            Centre.Y + Height / 2};
  }
  bool overlaps(const Rect &Other) const {
    return Left < Other.Right && Other.Left < Right && Top < Other.Bottom &&
           Other.Top < Bottom;
  }
  bool holds(const Rect &Other) const {
    return Left <= Other.Left && Other.Right <= Right && Top <= Other.Top &&
           Other.Bottom <= Bottom;
  }
  PagePoint nearest(PagePoint To) const;
};

/// Finds room for labels inside a frame.
class LabelPlacer {
public:
  explicit LabelPlacer(Rect Frame) : Frame(Frame) {}

  /// No label will cover it.
  void reserve(Rect Taken) { Reserved.push_back(Taken); }
  /// Labels keep off it where they can.
  void avoid(PagePoint From, PagePoint To) { Lines.emplace_back(From, To); }
  bool isFree(const Rect &Wanted) const;
  bool isOnLine(const Rect &Wanted) const;
  /// Reserves the best place near \p Anchor; nothing if the frame is full.
  std::optional<Rect> place(PagePoint Anchor, double Width, double Height);

private:
  double costOf(const Rect &Label, PagePoint Anchor) const;

  Rect Frame;
  std::vector<Rect> Reserved, Placed;
  std::vector<std::pair<PagePoint, PagePoint>> Lines;
};

} // namespace roofline

#endif
