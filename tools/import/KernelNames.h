#ifndef ROOFLINE_TOOLS_IMPORT_KERNELNAMES_H
#define ROOFLINE_TOOLS_IMPORT_KERNELNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace roofline {

/// A kernel's name in parts, each as any tool would spell it.
struct KernelName {
  /// From a symbol, or from any profiler's demangling of one.
  explicit KernelName(llvm::StringRef Text);

  /// Whether nothing that both give tells them apart.
  bool fits(const KernelName &Other) const;

  /// "void ns::k<int>(float*)" is shown as "ns::k<int>", and its Base is "k".
  std::string Shown, Base;
  std::vector<std::string> Scopes;
  std::optional<std::string> Arguments, Parameters;
  /// For the names among the template arguments, the scope just round each.
  std::multimap<std::string, std::string> ArgumentScopes;
};

/// For each of \p Wanted, the places in \p Known of the names that fit it best.
std::vector<std::vector<size_t>> matchNames(llvm::ArrayRef<KernelName> Wanted,
                                            llvm::ArrayRef<KernelName> Known);

} // namespace roofline

#endif
