#ifndef ROOFLINE_TOOLS_CLANGD_PIPEDPROCESS_H
#define ROOFLINE_TOOLS_CLANGD_PIPEDPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace roofline {

/// A running program whose standard input and output are pipes of ours.
class PipedProcess {
public:
  static llvm::Expected<std::unique_ptr<PipedProcess>>
  start(llvm::ArrayRef<std::string> Words);
  PipedProcess(const PipedProcess &) = delete;
  PipedProcess &operator=(const PipedProcess &) = delete;
  /// Kills it.
  ~PipedProcess();

  /// Its end shows on its output, so a failure here is ignored.
  void write(llvm::StringRef Text) const;
  /// As much as the pipe takes at once. Returns how much need not be sent
  /// again.
  size_t writeSome(llvm::StringRef Text) const;
  void closeInput();
  int input() const { return Input; }
  int output() const { return Output; }
  /// Waits for its end. As a shell has it, 128 + N stands for signal N.
  int wait();

private:
  PipedProcess() = default;

  int Id = 0, Input = -1, Output = -1;
};

void writeIgnoringFailure(int Descriptor, llvm::StringRef Text);

} // namespace roofline

#endif
