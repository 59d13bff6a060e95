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
  /// The functions to take from it. One that a further file defines too has the
  /// reason to doubt the choice.
  std::map<std::string, std::string> Functions;
};

/// Gives \p Model, which is not yet normalised, the functions of \p Others with
/// their variables, hints and source facts.
llvm::Error linkModels(FileModel &Model, llvm::ArrayRef<LinkedFile> Others);

} // namespace roofline

#endif
