#ifndef ROOFLINE_TOOLS_IMPORT_READER_H
#define ROOFLINE_TOOLS_IMPORT_READER_H

#include "tools/import/Samples.h"

#include "llvm/Support/MemoryBuffer.h"

namespace roofline {

/// Adds the CSV of ncu, nvprof, nsys or rocprof.
llvm::Error readProfile(llvm::MemoryBuffer &File, Samples &Into);

} // namespace roofline

#endif
