#ifndef ROOFLINE_TOOLS_EXIT_H
#define ROOFLINE_TOOLS_EXIT_H

#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

namespace roofline {

enum ExitStatus : uint8_t { Done = 0, BadInput = 2 };

inline ExitStatus fail(llvm::Error Wrong) {
  llvm::handleAllErrors(std::move(Wrong), [](const llvm::ErrorInfoBase &E) {
    llvm::WithColor::error(llvm::errs(), "roofline") << E.message() << '\n';
  });
  return BadInput;
}

} // namespace roofline

#endif
