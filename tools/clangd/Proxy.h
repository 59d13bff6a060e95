#ifndef ROOFLINE_TOOLS_CLANGD_PROXY_H
#define ROOFLINE_TOOLS_CLANGD_PROXY_H

#include "tools/clangd/Channel.h"
#include "tools/clangd/Results.h"
#include "tools/clangd/Scheduler.h"

namespace roofline {

/// Follows the conversation of an editor and clangd, and joins in. What it has
/// nothing to add to passes byte for byte. Any thread may call it.
class Proxy {
public:
  Proxy(BuildOptions Options, Outbox &Editor)
      : Options(std::move(Options)), Editor(Editor) {}

  /// Whether clangd is to get the message. \p Before gets those that it is to
  /// get first.
  bool fromEditor(llvm::StringRef Body, std::vector<std::string> &Before);
  void fromClangd(llvm::StringRef Body);
  /// Ends the analysis. True if the editor has asked clangd to exit.
  bool stop();

private:
  /// What is known of an open document.
  struct State {
    /// Null until the current version has been analysed.
    std::unique_ptr<Results> Ours;
    llvm::json::Array OurDiagnostics, Published, Clangds;
    bool PublishedIsOld = false;
    /// Hashes: of the versions that clangd may yet speak of, and of the one
    /// that it last did.
    std::map<int64_t, size_t> Texts;
    size_t ClangdsText = 0;
    /// The ids of requests for lenses that wait for Ours.
    std::vector<llvm::json::Value> LensRequests;
    std::string Obstacle;
  };
  struct Request {
    llvm::json::Value Message;
    std::shared_ptr<const Document> About;
  };

  std::shared_ptr<const Document> named(const llvm::json::Value &Uri) const;
  void synchronize(llvm::StringRef Method, const llvm::json::Value &Parameters);
  void translateCommands(std::vector<std::string> &ForClangd);
  bool holdLensRequest(const llvm::json::Value &Message);
  void cancelLensRequest(const llvm::json::Value &Id);
  void answerLensRequests(State &Of);
  bool mergeDiagnostics(llvm::json::Object &Parameters);
  bool amendResponse(llvm::json::Object &Response);
  void initialize(const llvm::json::Value &Parameters,
                  llvm::json::Value &Result);
  void accept(Outcome Next);
  void publishIfNew(const Document &File, State &Of);

  BuildOptions Options;
  Outbox &Editor;
  std::mutex Guard;
  Features Agreed;
  bool ClangdHasLenses = false, WasToldToExit = false;
  Documents Open;
  std::map<std::string, State> States;
  /// Those whose response we may add to, by id.
  std::map<std::string, Request> Pending;
  int64_t OwnRequests = 0, Versions = 0;
  std::unique_ptr<Scheduler> Analysis;
  /// The analysis has its own, on another thread.
  Digests BuildFiles;
  std::optional<Builds> Commands;
  /// By path, what clangd has been told to use in the place of nvcc's.
  std::map<std::string, std::vector<std::string>> Translated;
};

} // namespace roofline

#endif
