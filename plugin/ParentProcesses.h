#ifndef ROOFLINE_PLUGIN_PARENTPROCESSES_H
#define ROOFLINE_PLUGIN_PARENTPROCESSES_H

#include <string>

namespace roofline {

/// The arguments of the process that started this one, zero-separated.
std::string parentCommand();
/// Likewise of this one.
std::string ownCommand();

/// "ccache" or "sccache" if that started this compile; otherwise empty.
std::string compilerCacheAbove();

} // namespace roofline

#endif
