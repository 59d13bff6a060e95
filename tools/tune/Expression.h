#ifndef ROOFLINE_TOOLS_TUNE_EXPRESSION_H
#define ROOFLINE_TOOLS_TUNE_EXPRESSION_H

#include "llvm/Support/Error.h"

#include <map>

namespace roofline {

/// Works out each of a list of sizes such as "16,4096/(16*TILE)", and gives the
/// list in numbers. They have + - * / and brackets. A division rounds up, as a
/// grid needs.
llvm::Expected<std::string>
evaluateSizes(llvm::StringRef Text,
              const std::map<std::string, std::string> &Names);

} // namespace roofline

#endif
