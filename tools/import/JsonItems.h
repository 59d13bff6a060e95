#ifndef ROOFLINE_TOOLS_IMPORT_JSONITEMS_H
#define ROOFLINE_TOOLS_IMPORT_JSONITEMS_H

#include "support/Input.h"

#include <functional>

namespace roofline {

/// Cuts the objects out of the outermost arrays of a JSON text that comes in
/// pieces, so that a text of gigabytes can be parsed one object at a time.
class JsonItems {
public:
  /// \p Key is that of the array, and empty if the array is the whole text.
  using Listener = std::function<llvm::Error(
      llvm::StringRef Key, llvm::StringRef Object, const Location &Where)>;

  JsonItems(std::string Path, Listener OnItem)
      : Path(std::move(Path)), OnItem(std::move(OnItem)) {}

  llvm::Error add(llvm::StringRef Piece);
  /// It is an error if the text has not ended.
  llvm::Error finish() const;

private:
  std::string Path;
  Listener OnItem;
  std::string Key, Item;
  unsigned Line = 1, ItemLine = 0;
  /// The open brackets, and how many of them lie round an item.
  size_t Depth = 0, ItemDepth = 0;
  bool InString = false, IsEscaped = false, InArray = false, InItem = false;
};

} // namespace roofline

#endif
