#ifndef ROOFLINE_MODEL_SETTINGS_ANNOTATION_H
#define ROOFLINE_MODEL_SETTINGS_ANNOTATION_H

#include "model/settings/Settings.h"

namespace roofline {

/// What the user says of the data at one statement of a kernel.
struct DataHint {
  /// Of a loop, on average.
  std::optional<Integer> Trips;
  /// That a condition holds.
  std::optional<double> Probability;
  /// Of an integer that is loaded.
  std::optional<Integer> Value;

  bool empty() const { return !Trips && !Probability && !Value; }
};

/// By file and line; the column is 0.
using DataHints = std::map<Location, DataHint>;

/// One `// roofline:` comment.
struct Annotation {
  KernelSettings ForKernel;
  DataHint ForStatement;
};

/// What follows "roofline:" in a comment, if it is an annotation.
std::optional<llvm::StringRef> annotationText(llvm::StringRef Comment);

/// \p Where is the place of the first character of \p Text.
llvm::Expected<Annotation> parseAnnotation(llvm::StringRef Text,
                                           const Location &Where);

} // namespace roofline

#endif
