#ifndef ROOFLINE_PASSES_IR_NORMALIZER_H
#define ROOFLINE_PASSES_IR_NORMALIZER_H

// This folder prepares a kernel's IR, and says what each block does, before any
// launch is known. The Normalizer inlines and cleans up, but never moves work
// to where the source does not do it. In
//
//   if (i < n) y[i] = a * x[i] + y[i];
//
// the loads stay under the test, and classify() (Work.h) finds in that block 2
// fp32 FLOPs, two global reads and a write of 4 bytes each. All that the
// Normalizer learns is in the IR, so a normalised module can be stored. The
// other files are its steps, and analyses that the KernelModel keeps.

#include <memory>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace roofline {

class PassRunner;

/// Turns kernels into the form that is counted: one function each, without
/// redundant work, but with no work moved to where the source does not do it.
/// The module is of no use for anything else afterwards.
class Normalizer {
public:
  /// If it \p DelaysCompile, large callees are inlined only in proportion to
  /// the size of the module.
  explicit Normalizer(llvm::Module &M, bool DelaysCompile = false);
  ~Normalizer();

  void run(llvm::Function &Kernel);
  PassRunner &passes();

private:
  class Pipelines;
  std::unique_ptr<Pipelines> Passes;
};

} // namespace roofline

#endif
