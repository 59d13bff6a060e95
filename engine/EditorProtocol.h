#ifndef ROOFLINE_ENGINE_EDITORPROTOCOL_H
#define ROOFLINE_ENGINE_EDITORPROTOCOL_H

// What `roofline clangd` and a clang with the plugin say to each other, one
// line of JSON at a time. An empty line cancels the request that is running.

#include "llvm/Support/JSON.h"

#include <map>

namespace roofline {

struct WorkerStart {
  /// The file to compile, and the one that is edited: itself or a header.
  std::string MainFile, EditedFile;
  /// As in a Setup.
  std::string Arch, GpuName;
  /// The editor's texts, by path. The edited file is among them.
  std::map<std::string, std::string> Buffers;
};

struct WorkerRequest {
  int64_t Id = 0;
  /// Of the edited file.
  std::string Text;
  /// Also formulas, and the kernels that the file only launches.
  bool ForHover = false;
};

struct WorkerReply {
  enum Kind : uint8_t {
    /// The preamble is parsed, and requests are read from now on.
    Ready,
    /// Text is the report.
    Analysed,
    /// Text is the first error.
    NotCompiled,
    /// Text is the cause.
    Crashed,
    /// The text needs another preamble, and so another worker.
    Outdated,
    /// The main file does not include the edited one.
    Unreached
  };
  Kind Is = Ready;
  /// The request's; 0 if it is about the preamble.
  int64_t Id = 0;
  std::string Text;
  /// The digests of the user's other files, as they were read.
  std::map<std::string, std::string> Inputs;
};

/// Each ends in a newline.
std::string lineOf(const WorkerStart &Start);
std::string lineOf(const WorkerRequest &Request);
std::string lineOf(const WorkerReply &Reply);

bool fromJSON(const llvm::json::Value &V, WorkerStart &Into,
              llvm::json::Path At);
bool fromJSON(const llvm::json::Value &V, WorkerRequest &Into,
              llvm::json::Path At);
bool fromJSON(const llvm::json::Value &V, WorkerReply &Into,
              llvm::json::Path At);

/// The lines that arrive on a descriptor, for use with poll.
class LineReader {
public:
  explicit LineReader(int Descriptor) : Descriptor(Descriptor) {}

  /// Waits for some bytes. False at the end of the input.
  bool readMore();
  /// A whole line that has arrived.
  std::optional<std::string> next();

private:
  int Descriptor;
  std::string Unread;
  size_t Searched = 0;
};

} // namespace roofline

#endif
