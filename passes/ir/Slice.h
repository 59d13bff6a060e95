#ifndef ROOFLINE_PASSES_IR_SLICE_H
#define ROOFLINE_PASSES_IR_SLICE_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class LoadInst;
class Value;
} // namespace llvm

namespace roofline {

/// The values that decide branches and global addresses.
class Slice {
public:
  /// Adds \p V and all that it is computed from.
  void include(const llvm::Value &V);
  bool contains(const llvm::Value &V) const { return Members.contains(&V); }

  void findDependence(
      const llvm::Function &Kernel,
      llvm::function_ref<bool(const llvm::LoadInst &)> LaunchDecides);
  /// Whether \p V is computed from the contents of memory or other threads.
  bool dependsOnData(const llvm::Value &V) const { return OnData.contains(&V); }
  /// Whether \p V is computed from something that differs between threads.
  bool dependsOnThread(const llvm::Value &V) const {
    return OnThread.contains(&V);
  }

private:
  llvm::DenseSet<const llvm::Value *> Members, OnData, OnThread;
};

/// Whether \p V is a call whose result does not follow from its operands.
bool yieldsData(const llvm::Value &V);

/// Adds \p Seeds and all that is computed from them to \p Reached.
void spread(llvm::SmallVector<const llvm::Value *> Seeds,
            llvm::DenseSet<const llvm::Value *> &Reached);

} // namespace roofline

#endif
