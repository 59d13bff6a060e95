#ifndef ROOFLINE_SUPPORT_PROCESS_H
#define ROOFLINE_SUPPORT_PROCESS_H

// Other programs are started only through these, so that none outlives the
// command, and none needs room on a disk.

#include "llvm/Support/Error.h"
#include "llvm/Support/Program.h"

#include <array>

namespace roofline {

/// A file in memory that lasts as long as this does. Other processes can open
/// its path, which has no extension.
class TemporaryFile {
public:
  TemporaryFile() = default;
  TemporaryFile(const TemporaryFile &) = delete;
  TemporaryFile &operator=(const TemporaryFile &) = delete;
  ~TemporaryFile();

  /// \p Kind shows only in lists of open files.
  llvm::Error create(llvm::StringRef Kind);
  /// Creates it, with these contents.
  llvm::Error write(llvm::StringRef Kind,
                    llvm::function_ref<void(llvm::raw_ostream &)> Write);
  /// Empty if it cannot be read.
  std::string contents() const;
  const std::string &path() const { return Path; }

private:
  int Descriptor = -1;
  std::string Path;
};

/// Starts the program at the path \p Words[0], with these as its standard
/// input, output and error; -1 leaves it ours. It is killed when the calling
/// thread ends. Returns its process number.
llvm::Expected<int> spawn(llvm::ArrayRef<std::string> Words,
                          std::array<int, 3> Streams = {-1, -1, -1});

/// As a shell has it, 128 + N stands for signal N.
int waitFor(int Process);

struct ProgramResult {
  int Status = 0;
  std::string Output, Errors;
};

enum class Capture : uint8_t { Output, OutputAndErrors };

/// Spawns a program, and waits for it.
llvm::Expected<ProgramResult>
runCaptured(llvm::ArrayRef<std::string> Words,
            Capture What = Capture::OutputAndErrors);

/// For a program that has our terminal and starts others. If this process ends
/// first, they all end. No other thread may be running.
llvm::Expected<int> runSupervised(llvm::ArrayRef<std::string> Words);

/// Runs a program with its output on our standard error. A signal that would
/// end this process goes to the program instead, and a second one kills it. No
/// other thread may be running.
llvm::Expected<int> runInterruptibly(llvm::ArrayRef<std::string> Words);

/// Runs a program from PATH. If it fails, the error has its last line.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> Command);

/// Quoted for a POSIX shell.
std::string shellCommand(llvm::ArrayRef<std::string> Words);

} // namespace roofline

#endif
