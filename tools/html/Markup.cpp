#include "tools/html/Markup.h"

#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

void Markup::within(const Twine &Tag, function_ref<void()> Contents) {
  std::string Opening = Tag.str();
  Out << '<' << Opening << '>';
  Contents();
  Out << "</" << StringRef(Opening).split(' ').first << '>';
}

void Markup::element(const Twine &Tag, const Twine &Text) {
  within(Tag, [&] { text(Text); });
}

void Markup::link(size_t Kernel, const Twine &Text) {
  element("a href=\"#k" + Twine(Kernel) + "\"", Text);
}

void Markup::segment(double Share, StringRef Class, const Twine &Title) {
  Out << formatv(R"(<i class="{0}" style="width:{1:F1}%")", Class,
                 Share > 0 ? 100 * std::min(Share, 1.0) : 0);
  if (std::string Words = Title.str(); !Words.empty())
    Out << " title=\"" << escaped(Words) << '"';
  Out << "></i>";
}

void Markup::bar(double Share, StringRef Class) {
  within("span class=\"bar\"", [&] { segment(Share, Class); });
}

void Markup::header(const Row &Cells) {
  Out << "<thead><tr>";
  for (const std::string &Cell : Cells)
    element("th", Cell);
  Out << "</tr></thead>\n";
}

void Markup::table(ArrayRef<Row> Rows, StringRef Class) {
  Out << R"(<div class="wide"><table class=")" << Class << "\">";
  if (Class != "facts" && !Rows.empty()) {
    header(Rows.front());
    Rows = Rows.drop_front();
  }
  for (const Row &Cells : Rows)
    within("tr", [&] {
      for (StringRef Cell : Cells)
        element("td", Cell.trim());
    });
  Out << "</table></div>\n";
}

std::string asPercent(double Share) {
  return Share > 0 && Share < 0.01 ? "<1%" : rounded(100 * Share) + "%";
}

} // namespace roofline
