#include "engine/Cache.h"

#include "support/Digest.h"
#include "support/Output.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace roofline {

Cache::Cache(std::string Folder, ArrayRef<std::string> Programs)
    : Folder(std::move(Folder)) {
  std::ignore = sys::fs::create_directories(
      this->Folder, /*IgnoreExisting=*/true, sys::fs::owner_all);
  for (const std::string &Program : Programs)
    Version += digestOf(Program) + " ";
}

Cache::~Cache() {
  constexpr std::chrono::days Unused{30};
  CachePruningPolicy Policy;
  Policy.Expiration = Unused;
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  Policy.MaxSizeBytes = uint64_t{2} << 30;
  pruneCache(Folder, Policy);
}

/// LLVM prunes only the files with this prefix.
std::string Cache::nameOf(StringRef Key) const {
  return "llvmcache-" + digestOfText(Version + Key.str());
}

/// An entry's first line, which shows damage, and another entry's contents.
static std::string sealOf(const std::string &Name, StringRef Contents) {
  return "roofline " + Name + " " + digestOfText(Contents);
}

std::optional<Cache::Entry> Cache::load(StringRef Key) const {
  std::string Name = nameOf(Key);
  auto File = MemoryBuffer::getFile(Folder + "/" + Name, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  auto [Seal, Contents] = (*File)->getBuffer().split('\n');
  if (Seal != sealOf(Name, Contents))
    return std::nullopt;
  return Entry{Contents, std::move(*File)};
}

void Cache::store(StringRef Key, StringRef Contents) const {
  std::string Name = nameOf(Key);
  consumeError(writeCacheFile(Folder + "/" + Name,
                              sealOf(Name, Contents) + "\n" + Contents.str()));
}

} // namespace roofline
