#ifndef ROOFLINE_SUPPORT_INPUT_H
#define ROOFLINE_SUPPORT_INPUT_H

// support/ has the plumbing that every folder may use, and nothing about GPUs:
// errors in users' input, files, YAML and JSON, processes, integers that cannot
// overflow, and units.
//
//   Expected<YamlNode> File = readYaml(Path);
//   ...
//   return inputError("unknown key 'gpus'" + suggestion("gpus", {"gpu"}),
//   Where);
//   // .roofline.yaml:1:1: unknown key 'gpus'; did you mean 'gpu'?

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace roofline {

/// A place in a file. Line 0 stands for no place.
struct Location {
  std::string File;
  unsigned Line = 0, Column = 0;

  /// `file:line:column`, as far as it is known.
  std::string str() const;
  /// "line 7", or "line 7 of f.cu" if that is not the file of \p From.
  std::string lineFrom(const Location &From) const;
  auto operator<=>(const Location &Other) const = default;
};

/// Something wrong with what the user wrote, and where.
class InputError : public llvm::ErrorInfo<InputError> {
public:
  InputError(Location Where, std::string Message)
      : Where(std::move(Where)), Message(std::move(Message)) {}
  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override;

  Location Where;
  std::string Message;
  static const char ID;
};

llvm::Error inputError(const llvm::Twine &Message, Location Where = {});

/// "; did you mean 'x'?" if a known name is close, or else the known names.
std::string suggestion(llvm::StringRef Typed,
                       llvm::ArrayRef<llvm::StringRef> Known);

} // namespace roofline

#endif
