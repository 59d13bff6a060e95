#ifndef ROOFLINE_RUNTIME_RECORD_TRACEFILE_H
#define ROOFLINE_RUNTIME_RECORD_TRACEFILE_H

#include <string>

namespace roofline {

/// Writes one line on standard error, the first time that it is called.
void complain(const std::string &Message);

/// A process's own file in the trace folder. After a failure it says so once
/// and takes nothing more.
class TraceFile {
public:
  explicit TraceFile(const std::string &Folder);

  bool isOpen() const { return Descriptor >= 0; }
  /// Unbuffered, so that a kill loses nothing that was appended.
  void append(std::string_view Text);

private:
  void giveUp(int Error);

  std::string Path;
  int Descriptor = -1;
  size_t Written = 0;
};

} // namespace roofline

#endif
