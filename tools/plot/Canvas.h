#ifndef ROOFLINE_TOOLS_PLOT_CANVAS_H
#define ROOFLINE_TOOLS_PLOT_CANVAS_H

#include "tools/plot/Labels.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cairo.h>

namespace roofline {

enum class ImageFormat : uint8_t { Png, Svg, Pdf };

/// 0xRRGGBB
using Colour = uint32_t;

/// Records a drawing, whose size need not be known until it is saved.
class Canvas {
public:
  Canvas();
  Canvas(const Canvas &) = delete;
  Canvas &operator=(const Canvas &) = delete;
  ~Canvas();

  void line(PagePoint From, PagePoint To, Colour Ink, double Width,
            double Dash = 0);
  /// With no corners, a circle. It is white inside unless \p IsFilled.
  void marker(PagePoint At, double Radius, int Corners, Colour Ink,
              bool IsFilled);
  double widthOf(llvm::StringRef Text, double Size);
  /// Cut to \p Width with an ellipsis, if need be.
  std::string fitted(llvm::StringRef Text, double Size, double Width);
  /// \p At is at half its height, and \p Along its length from 0 to 1.
  void text(PagePoint At, llvm::StringRef Text, double Size, Colour Ink,
            double Along = 0, double Angle = 0);

  llvm::Expected<std::string> save(ImageFormat Format, double Width,
                                   double Height);

private:
  void use(Colour Ink);

  cairo_surface_t *Recording;
  cairo_t *Pen;
};

} // namespace roofline

#endif
