#ifndef ROOFLINE_TOOLS_CLANGD_ANALYZER_H
#define ROOFLINE_TOOLS_CLANGD_ANALYZER_H

#include "engine/EditorProtocol.h"
#include "model/report/Report.h"
#include "tools/clangd/Builds.h"
#include "tools/clangd/PipedProcess.h"
#include "tools/compile/ClangCommand.h"

#include <poll.h>

namespace roofline {

struct Outcome {
  std::shared_ptr<const Document> Of;
  Report Found;
  /// For the editor's log: why there are no results.
  std::string Obstacle;
};

/// What the analyzers of all documents share.
struct Workspace {
  explicit Workspace(BuildOptions Options) : Flags(std::move(Options), Files) {}

  Documents Open;
  Digests Files;
  Builds Flags;
  std::function<void(Outcome)> Deliver;
};

/// Analyses the versions of one document, through a clang that keeps its
/// headers parsed. See plugin/editor/EditorWorker.h for the other end.
class Analyzer {
public:
  explicit Analyzer(Workspace &Shared) : Shared(Shared) {}

  /// Cancels what is running for the previous version.
  void edit(std::shared_ptr<const Document> Next);
  const std::shared_ptr<const Document> &document() const { return File; }
  /// If a header, the flags or the settings have changed, drops all that rests
  /// on them and returns true.
  bool dropIfStale();
  /// Whether a header that was missing, or a source for this header, may come.
  bool awaitsFiles() const { return AwaitsFiles; }
  void dropWorker();

  void start();
  bool isRunning() const { return Now != Idle; }
  bool hasWorker() const { return Worker != nullptr; }
  /// What to poll, and what to call with the result.
  std::array<pollfd, 2> watched() const;
  void proceed(llvm::ArrayRef<pollfd> Polled);

private:
  struct Connection {
    ClangCommand Command;
    std::unique_ptr<PipedProcess> Process;
    std::optional<LineReader> Replies;
    std::string Unsent;
  };
  enum Stage : uint8_t { Idle, Preparing, Counting, AddingFormulas };

  llvm::Error startWorker(const Compilation &Job);
  void send(llvm::StringRef Line);
  void readReplies();
  void request(Stage Next, bool ForHover);
  void handle(const WorkerReply &Reply);
  void fail(const std::string &Message);

  Workspace &Shared;
  std::shared_ptr<const Document> File, AtStart;
  std::unique_ptr<Connection> Worker;
  Stage Now = Idle;
  int64_t LastId = 0;
  bool IsForHover = false, AwaitsFiles = false;
  std::string MainFile, Defect;
  std::set<std::string> Unsuitable;
  /// Digests by path. Only saved configuration counts.
  std::map<std::string, std::string> Sources, Configuration;
};

} // namespace roofline

#endif
