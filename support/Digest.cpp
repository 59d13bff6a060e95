#include "support/Digest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace roofline {

std::string digestOfText(StringRef Text) {
  return utohexstr(xxh3_64bits(Text), true);
}

std::string digestOf(StringRef Path) {
  if (sys::fs::is_directory(Path))
    return "folder";
  auto Text = MemoryBuffer::getFile(Path);
  return Text ? digestOfText((*Text)->getBuffer()) : "";
}

} // namespace roofline
