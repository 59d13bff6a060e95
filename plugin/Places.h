#ifndef ROOFLINE_PLUGIN_PLACES_H
#define ROOFLINE_PLUGIN_PLACES_H

#include "support/Input.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace roofline {

/// The place that a diagnostic at \p At would show.
inline Location placeOf(const clang::SourceManager &Sources,
                        clang::SourceLocation At) {
  clang::PresumedLoc Place =
      Sources.getPresumedLoc(Sources.getExpansionLoc(At));
  if (Place.isInvalid())
    return {};
  return {Place.getFilename(), Place.getLine(), Place.getColumn()};
}

inline bool isInSystemHeader(const clang::Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

} // namespace roofline

#endif
