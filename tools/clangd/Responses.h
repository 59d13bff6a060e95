#ifndef ROOFLINE_TOOLS_CLANGD_RESPONSES_H
#define ROOFLINE_TOOLS_CLANGD_RESPONSES_H

#include "tools/clangd/Results.h"

namespace roofline {

/// The member at the end of a path such as "a.b.c"; null if there is none.
const llvm::json::Value &member(const llvm::json::Value &Of,
                                llvm::StringRef Path);

/// Of the parameters of `initialize`, and of its result.
Features featuresOf(const llvm::json::Value &Parameters,
                    const llvm::json::Value &Result);

bool isAmended(llvm::StringRef Method);

/// Adds our part to clangd's result of a request. False if there is none.
bool amend(const llvm::json::Value &Request, Results &Ours,
           const Features &Editor, llvm::json::Value &Result);

} // namespace roofline

#endif
