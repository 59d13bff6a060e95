#include "tools/clangd/Channel.h"

#include "tools/Table.h"
#include "tools/clangd/PipedProcess.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Transport.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace roofline {

void readMessages(int Descriptor,
                  function_ref<void(const std::string &)> Handle) {
  std::FILE *Stream = fdopen(fcntl(Descriptor, F_DUPFD_CLOEXEC, 0), "r");
  if (!Stream)
    return;
  lsp::JSONTransportInputOverFile Input(Stream);
  for (std::string Body; !Input.isEndOfInput() && !Input.hasError();)
    if (succeeded(Input.readMessage(Body)))
      Handle(Body);
  std::ignore = std::fclose(Stream);
}

std::string framed(StringRef Body) {
  return ("Content-Length: " + Twine(Body.size()) + "\r\n\r\n" + Body).str();
}

Outbox::Outbox()
    : Writer([this] {
        for (std::string Next;; writeIgnoringFailure(STDOUT_FILENO, Next)) {
          std::unique_lock Turn(Guard);
          HasNews.wait(Turn, [&] { return IsClosing || !Unwritten.empty(); });
          if (Unwritten.empty())
            return;
          Next = std::exchange(Unwritten, "");
        }
      }) {}

Outbox::~Outbox() {
  {
    std::lock_guard Turn(Guard);
    IsClosing = true;
  }
  HasNews.notify_one();
  Writer.join();
}

void Outbox::forward(StringRef Body) {
  {
    std::lock_guard Turn(Guard);
    Unwritten += framed(Body);
  }
  HasNews.notify_one();
}

void Outbox::send(json::Object Message) {
  Message["jsonrpc"] = "2.0";
  forward(formatv("{0}", json::Value(std::move(Message))).str());
}

void Outbox::notify(StringRef Method, json::Object Parameters) {
  send(json::Object{{"method", Method}, {"params", std::move(Parameters)}});
}

void Outbox::tell(MessageType Type, const Twine &Text) {
  notify(Type == MessageType::Log ? "window/logMessage" : "window/showMessage",
         json::Object{{"type", static_cast<int>(Type)},
                      {"message", "roofline: " + printable(Text.str())}});
}

} // namespace roofline
