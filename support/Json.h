#ifndef ROOFLINE_SUPPORT_JSON_H
#define ROOFLINE_SUPPORT_JSON_H

#include "llvm/Support/JSON.h"

namespace roofline {

/// For JSON from outside, in place of json::parse, which recurses without a
/// limit. Skips a byte order mark, and refuses nesting deeper than 256.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Likewise, and through fromJSON. Errors call the whole text \p RootName.
template <typename T>
llvm::Expected<T> parseJson(llvm::StringRef Text, const char *RootName) {
  llvm::Expected<llvm::json::Value> Whole = parseJson(Text);
  if (!Whole)
    return Whole.takeError();
  llvm::json::Path::Root Root(RootName);
  T Result;
  if (!fromJSON(*Whole, Result, Root))
    return Root.getError();
  return Result;
}

} // namespace roofline

#endif
