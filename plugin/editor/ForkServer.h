#ifndef ROOFLINE_PLUGIN_EDITOR_FORKSERVER_H
#define ROOFLINE_PLUGIN_EDITOR_FORKSERVER_H

#include "engine/EditorProtocol.h"

namespace roofline {

/// Answers an editor's requests on standard input, each in a copy of this
/// process.
class ForkServer {
public:
  /// Exits if the input holds none.
  WorkerStart readStart();

  /// Sends \p Ready, and then returns only in the copies, once for each
  /// request. Exits at the end of the input, or at a text that does not fit.
  WorkerRequest serve(const WorkerReply &Ready,
                      llvm::function_ref<bool(llvm::StringRef)> Fits);

  /// Ends the copy, or this process if it has not come to serve.
  [[noreturn]] void finish(WorkerReply Reply) const;

private:
  std::string nextLine();
  void relay(int Copy, int Pipe);

  LineReader Input{0};
  /// A line that has cancelled a request.
  std::optional<std::string> Waiting;
  int Output = 1;
  int64_t Id = 0;
};

} // namespace roofline

#endif
