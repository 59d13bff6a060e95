#ifndef ROOFLINE_PLUGIN_EDITOR_PREAMBLE_H
#define ROOFLINE_PLUGIN_EDITOR_PREAMBLE_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace roofline {

/// The start of \p Text up to the last #include before any code, with the
/// conditionals round that. It ends at a line's start that no conditional
/// encloses but an include guard.
llvm::StringRef preambleOf(const std::string &Text,
                           const clang::LangOptions &Language);

} // namespace roofline

#endif
