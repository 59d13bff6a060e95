#ifndef ROOFLINE_ENGINE_LINK_H
#define ROOFLINE_ENGINE_LINK_H

// With relocatable device code, a kernel may call a function of another file.

#include "engine/StoredModel.h"

namespace roofline {

/// Without the functions of the compiler and of the device's runtime.
LinkSymbols symbolsOf(const FileModel &Model);

/// What one other file contributes.
struct LinkedFile {
  /// From saveModel.
  llvm::StringRef Contents;
  /// The functions and variables to take from it, each with the reason to doubt
  /// that this file's is the right one, if there is any.
  std::map<std::string, std::string> Symbols;
};

/// Gives \p Model, which is not yet normalised, the functions of \p Others with
/// their variables, hints and source facts.
llvm::Error linkModels(FileModel &Model, llvm::ArrayRef<LinkedFile> Others);

} // namespace roofline

#endif
