#ifndef ROOFLINE_TOOLS_PREDICT_SAVE_H
#define ROOFLINE_TOOLS_PREDICT_SAVE_H

#include "model/Launch.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// Writes \p Launches where all of \p Sources will find them: to the file that
/// is there, or beside the settings, or else in the folder that holds them all.
/// The saved launches of other kernels stay.
llvm::Error saveLaunches(RecordedShapes Launches,
                         llvm::ArrayRef<Compilation> Sources);

} // namespace roofline

#endif
