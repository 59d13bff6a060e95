#ifndef ROOFLINE_TOOLS_CLANGD_CHANNEL_H
#define ROOFLINE_TOOLS_CLANGD_CHANNEL_H

#include "llvm/Support/JSON.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace roofline {

/// Calls \p Handle with the body of each message, until the input ends.
void readMessages(int Descriptor,
                  llvm::function_ref<void(const std::string &)> Handle);

/// With its header.
std::string framed(llvm::StringRef Body);

enum class MessageType : uint8_t { Error = 1, Log = 4 };

/// Messages to the editor. Sending never waits, since an editor may not read
/// while it is writing to us.
class Outbox {
public:
  Outbox();
  Outbox(const Outbox &) = delete;
  Outbox &operator=(const Outbox &) = delete;
  /// Waits until all is written.
  ~Outbox();

  void forward(llvm::StringRef Body);
  void send(llvm::json::Object Message);
  void notify(llvm::StringRef Method, llvm::json::Object Parameters);
  /// An error is shown to the user; the rest goes to the editor's log.
  void tell(MessageType Type, const llvm::Twine &Text);

private:
  std::mutex Guard;
  std::condition_variable HasNews;
  std::string Unwritten;
  bool IsClosing = false;
  std::thread Writer;
};

} // namespace roofline

#endif
