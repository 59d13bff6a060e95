#ifndef ROOFLINE_TOOLS_HTML_MARKUP_H
#define ROOFLINE_TOOLS_HTML_MARKUP_H

#include "tools/html/Escape.h"

namespace roofline {

/// Writes HTML. Tags are the program's own, and all text is escaped.
class Markup {
public:
  explicit Markup(llvm::raw_ostream &Out) : Out(Out) {}

  /// \p Tag may have attributes after its name.
  void element(const llvm::Twine &Tag, const llvm::Twine &Text);
  void within(const llvm::Twine &Tag, llvm::function_ref<void()> Contents);
  void text(const llvm::Twine &Text) { Out << escaped(Text.str()); }
  /// To the kernel with this number on the page.
  void link(size_t Kernel, const llvm::Twine &Text);
  /// A part of a bar, from 0 to 1 of its length. \p Class gives its colour.
  void segment(double Share, llvm::StringRef Class,
               const llvm::Twine &Title = "");
  void bar(double Share, llvm::StringRef Class = "plain");
  /// The first row is the header, but in a table of the class "facts".
  void table(llvm::ArrayRef<Row> Rows, llvm::StringRef Class);
  void header(const Row &Cells);

  llvm::raw_ostream &Out;
};

/// "3.1%", "<1%".
std::string asPercent(double Share);

} // namespace roofline

#endif
