#ifndef ROOFLINE_SUPPORT_OUTPUT_H
#define ROOFLINE_SUPPORT_OUTPUT_H

// The plugin and the command write every file through these. LLVM's file
// streams end the process when a write fails.

#include "llvm/Support/Error.h"

namespace roofline {

/// Replaces \p Path at once, so that a failure leaves the old file. Links are
/// followed, and permissions kept. A device or a pipe is written in place, and
/// "-" is standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Likewise for a file that only its owner may read, and that need not survive
/// a loss of power.
llvm::Error writeCacheFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Adds to the end of \p Path in one write, so that the parts of several
/// processes do not mix. The file need not exist.
llvm::Error appendToFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Whether writeFile would succeed now, for a result that takes long to get.
llvm::Error checkWritable(llvm::StringRef Path);

std::error_code writeAll(int Descriptor, llvm::StringRef Contents);

} // namespace roofline

#endif
