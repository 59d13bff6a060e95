#ifndef ROOFLINE_SUPPORT_YAML_H
#define ROOFLINE_SUPPORT_YAML_H

#include "support/Input.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <vector>

namespace roofline {

/// A YAML value that remembers its place, so that errors can point at it.
struct YamlNode {
  enum Kind : uint8_t { Empty, Scalar, Sequence, Mapping };
  Kind What = Empty;
  /// Of the key, for an entry of a mapping.
  Location Where;
  std::string Key, Text;
  std::vector<YamlNode> Children;

  llvm::Error error(const llvm::Twine &Message) const;
  llvm::Expected<std::string> text() const;
  /// A sequence of scalars; one scalar counts as a sequence.
  llvm::Expected<std::vector<std::string>> texts() const;
  /// Checks that this is a mapping, with no keys but \p Keys if any are given.
  llvm::Error checkMapping(llvm::ArrayRef<llvm::StringRef> Keys = {}) const;
};

llvm::Expected<YamlNode> parseYaml(llvm::MemoryBufferRef Source);
llvm::Expected<YamlNode> readYaml(llvm::StringRef Path);

} // namespace roofline

#endif
