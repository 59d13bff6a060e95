#ifndef ROOFLINE_TOOLS_PROCESS_H
#define ROOFLINE_TOOLS_PROCESS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/Program.h"

namespace roofline {

/// A file that lasts as long as this does.
class TemporaryFile {
public:
  TemporaryFile() = default;
  TemporaryFile(const TemporaryFile &) = delete;
  TemporaryFile &operator=(const TemporaryFile &) = delete;
  ~TemporaryFile();

  llvm::Error create(llvm::StringRef Extension);
  /// Creates it, with these contents.
  llvm::Error write(llvm::StringRef Extension,
                    llvm::function_ref<void(llvm::raw_ostream &)> Write);
  /// Empty if it cannot be read.
  std::string contents() const;
  const std::string &path() const { return Path; }

private:
  std::string Path;
};

/// Runs a program from PATH. If it fails, the error has its last line.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> Command);

/// Quoted for a POSIX shell.
std::string shellCommand(llvm::ArrayRef<std::string> Words);

/// Replaces \p Path at once, so that a failure leaves the old file.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace roofline

#endif
