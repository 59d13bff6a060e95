#ifndef ROOFLINE_TOOLS_EXIT_H
#define ROOFLINE_TOOLS_EXIT_H

#include "model/report/Report.h"

#include "llvm/Support/WithColor.h"

namespace roofline {

enum ExitStatus : uint8_t { Done = 0, GateFailed = 1, BadInput = 2 };

inline ExitStatus fail(llvm::Error Wrong) {
  llvm::handleAllErrors(std::move(Wrong), [](const llvm::ErrorInfoBase &E) {
    llvm::WithColor::error(llvm::errs(), "roofline") << E.message() << '\n';
  });
  return BadInput;
}

inline void warn(const Note &What) {
  llvm::WithColor::warning(llvm::errs(), "roofline")
      << InputError(What.Where, What.Message).message() << '\n';
}

/// Prints the warnings and problems of a report that has been shown.
inline ExitStatus finish(const Messages &Shown) {
  llvm::outs().flush();
  llvm::for_each(Shown.Warnings, warn);
  for (const Note &Problem : Shown.Problems)
    fail(inputError(Problem.Message, Problem.Where));
  return Shown.Problems.empty() ? Done : BadInput;
}

} // namespace roofline

#endif
