#ifndef ROOFLINE_PLUGIN_OPTIONS_H
#define ROOFLINE_PLUGIN_OPTIONS_H

#include "engine/Question.h"

namespace roofline {

/// The -fplugin-arg-roofline-* arguments, all of which are in docs/plugin.md.
struct Options {
  static Options parse(llvm::ArrayRef<std::string> Arguments);

  /// Without the file and the architecture.
  Setup For;
  Question Asked;
  std::string JsonPath;
  bool Remarks = false, Werror = false;
  std::vector<Note> Problems;
};

} // namespace roofline

#endif
