#ifndef ROOFLINE_TOOLS_CLANGD_INCLUDERS_H
#define ROOFLINE_TOOLS_CLANGD_INCLUDERS_H

#include "tools/clangd/Document.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// Greater for paths that share more folders, and greatest for equal ones.
size_t nearness(llvm::StringRef A, llvm::StringRef B);

/// The source whose #include lines lead to \p Header; of several, its namesake
/// or else the nearest. Conditionals are not evaluated, as that takes a compile
/// for each source.
std::optional<Compilation> findIncluder(const Document &Header,
                                        std::vector<Compilation> Sources,
                                        const Documents &Open);

} // namespace roofline

#endif
