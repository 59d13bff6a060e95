#ifndef ROOFLINE_SUPPORT_DIGEST_H
#define ROOFLINE_SUPPORT_DIGEST_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace roofline {

std::string digestOfText(llvm::StringRef Text);

/// Of a file's contents; empty if it cannot be read. All folders have the same.
std::string digestOf(llvm::StringRef Path);

} // namespace roofline

#endif
