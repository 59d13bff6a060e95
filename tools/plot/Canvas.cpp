#include "tools/plot/Canvas.h"

#include "support/Input.h"
#include "tools/Table.h"
#include "tools/compile/Toolchain.h"

#include "llvm/Support/FileSystem.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <cmath>
#include <numbers>

using namespace llvm;

namespace roofline {

constexpr Colour White = 0xFFFFFF;

/// More than any drawing needs. Cairo leaves the extents of an unbounded
/// recording uninitialised, and version 1.16 places an SVG's contents by them.
constexpr cairo_rectangle_t Bounds{0, 0, 1 << 16, 1 << 16};

Canvas::Canvas()
    : Recording(
          cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &Bounds)),
      Pen(cairo_create(Recording)) {
  // The bundle brings its own, for a machine that has no fonts.
  if (std::string Own = installedPath("lib/fonts/fonts.conf");
      sys::fs::exists(Own))
    setenv("FONTCONFIG_FILE", Own.c_str(), /*replace=*/1);
  // Hinted widths would be those of one resolution.
  cairo_font_options_t *Options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(Options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(Options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(Options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(Pen, Options);
  cairo_font_options_destroy(Options);
  cairo_select_font_face(Pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         CAIRO_FONT_WEIGHT_NORMAL);
}

Canvas::~Canvas() {
  cairo_destroy(Pen);
  cairo_surface_destroy(Recording);
}

void Canvas::use(Colour Ink) {
  auto Part = [&](int Shift) { return (Ink >> Shift & 0xFF) / 255.0; };
  cairo_set_source_rgb(Pen, Part(16), Part(8), Part(0));
}

void Canvas::line(PagePoint From, PagePoint To, Colour Ink, double Width,
                  double Dash) {
  use(Ink);
  cairo_set_line_width(Pen, Width);
  cairo_set_dash(Pen, &Dash, Dash > 0, 0);
  cairo_move_to(Pen, From.X, From.Y);
  cairo_line_to(Pen, To.X, To.Y);
  cairo_stroke(Pen);
  cairo_set_dash(Pen, nullptr, 0, 0);
}

void Canvas::marker(PagePoint At, double Radius, int Corners, Colour Ink,
                    bool IsFilled) {
  constexpr double Turn = 2 * std::numbers::pi, AsLargeAsCircle = 1.25,
                   Outline = 1.2;
  cairo_new_path(Pen);
  if (Corners == 0)
    cairo_arc(Pen, At.X, At.Y, Radius, 0, Turn);
  for (int Corner = 0; Corner < Corners; ++Corner) {
    double Angle = Turn * (Corner + 0.5) / Corners;
    cairo_line_to(Pen, At.X + AsLargeAsCircle * Radius * std::sin(Angle),
                  At.Y + AsLargeAsCircle * Radius * std::cos(Angle));
  }
  cairo_close_path(Pen);
  use(IsFilled ? Ink : White);
  cairo_fill_preserve(Pen);
  use(Ink);
  cairo_set_line_width(Pen, Outline);
  cairo_stroke(Pen);
}

double Canvas::widthOf(StringRef Text, double Size) {
  cairo_text_extents_t Extents;
  cairo_set_font_size(Pen, Size);
  cairo_text_extents(Pen, printable(Text).c_str(), &Extents);
  return Extents.x_advance;
}

std::string Canvas::fitted(StringRef Text, double Size, double Width) {
  constexpr size_t MostBytes = 400;
  std::string Whole = printable(Text.take_front(MostBytes));
  if (widthOf(Whole, Size) <= Width)
    return Whole;
  // What is in parentheses tells a kernel's launches apart.
  constexpr size_t LongestEnd = 16;
  size_t Tail = std::min(Whole.rfind(" ("), Whole.size());
  if (Whole.size() - Tail > LongestEnd)
    Tail = Whole.size();
  auto IsInsideCharacter = [&](size_t At) {
    return (Whole[At] & 0xC0) == 0x80;
  };
  std::string Short;
  for (size_t Head = Tail; Head > 0; --Head) {
    if (IsInsideCharacter(Head))
      continue;
    Short.assign(Whole, 0, Head).append("\u2026").append(Whole, Tail);
    if (widthOf(Short, Size) <= Width)
      break;
  }
  return Short;
}

void Canvas::text(PagePoint At, StringRef Text, double Size, Colour Ink,
                  double Along, double Angle) {
  constexpr double MiddleOfLetters = 0.35;
  double Width = widthOf(Text, Size);
  cairo_save(Pen);
  cairo_translate(Pen, At.X, At.Y);
  cairo_rotate(Pen, Angle);
  cairo_move_to(Pen, -Along * Width, MiddleOfLetters * Size);
  use(Ink);
  cairo_show_text(Pen, printable(Text).c_str());
  cairo_new_path(Pen);
  cairo_restore(Pen);
}

Expected<std::string> Canvas::save(ImageFormat Format, double Width,
                                   double Height) {
  constexpr double PixelsPerPoint = 3;
  std::string Bytes;
  auto Append = [](void *Into, const unsigned char *Data, unsigned Size) {
    static_cast<std::string *>(Into)->append(Data, Data + Size);
    return CAIRO_STATUS_SUCCESS;
  };
  bool IsPng = Format == ImageFormat::Png;
  cairo_surface_t *Page =
      IsPng ? cairo_image_surface_create(
                  CAIRO_FORMAT_RGB24, static_cast<int>(Width * PixelsPerPoint),
                  static_cast<int>(Height * PixelsPerPoint))
      : Format == ImageFormat::Svg
          ? cairo_svg_surface_create_for_stream(Append, &Bytes, Width, Height)
          : cairo_pdf_surface_create_for_stream(Append, &Bytes, Width, Height);
  cairo_t *Copier = cairo_create(Page);
  if (IsPng)
    cairo_scale(Copier, PixelsPerPoint, PixelsPerPoint);
  cairo_set_source_rgb(Copier, 1, 1, 1);
  cairo_paint(Copier);
  cairo_set_source_surface(Copier, Recording, 0, 0);
  cairo_paint(Copier);
  cairo_status_t Status = cairo_status(Pen);
  if (Status == CAIRO_STATUS_SUCCESS)
    Status = cairo_status(Copier);
  cairo_destroy(Copier);
  if (IsPng && Status == CAIRO_STATUS_SUCCESS)
    Status = cairo_surface_write_to_png_stream(Page, Append, &Bytes);
  cairo_surface_finish(Page);
  if (Status == CAIRO_STATUS_SUCCESS)
    Status = cairo_surface_status(Page);
  cairo_surface_destroy(Page);
  if (Status != CAIRO_STATUS_SUCCESS)
    return inputError(Twine("cannot draw the picture: ") +
                      cairo_status_to_string(Status));
  return Bytes;
}

} // namespace roofline
