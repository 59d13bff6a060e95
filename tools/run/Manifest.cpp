#include "tools/run/Manifest.h"

#include "runtime/format/TraceFormat.h"
#include "support/Input.h"
#include "support/Json.h"
#include "support/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace roofline {

Error writeManifest(StringRef Folder, ArrayRef<RecordedSource> Sources) {
  json::Array Entries;
  for (const RecordedSource &Source : Sources) {
    json::Object Digests;
    for (const auto &[Path, Digest] : Source.Digests)
      Digests[Path] = Digest;
    Entries.push_back(json::Object{{"file", Source.Job.File},
                                   {"flags", Source.Job.CompilerFlags},
                                   {"kernels", Source.Kernels},
                                   {"digests", std::move(Digests)}});
  }
  json::Value Whole =
      json::Object{{"version", TraceVersion}, {"sources", std::move(Entries)}};
  return writeFile((Folder + "/" + ManifestFile).str(),
                   formatv("{0:2}\n", Whole).str());
}

static bool fromJSON(const json::Value &V, RecordedSource &Into,
                     json::Path At) {
  json::ObjectMapper Map(V, At);
  bool IsRead = Map && Map.map("file", Into.Job.File) &&
                Map.map("flags", Into.Job.CompilerFlags) &&
                Map.map("kernels", Into.Kernels) &&
                Map.map("digests", Into.Digests);
  // An upgrade changes roofline's own headers, which the program never read.
  std::erase_if(Into.Digests, [](const auto &Entry) {
    return StringRef(Entry.first).contains("/share/roofline/");
  });
  return IsRead;
}

namespace {
struct Manifest {
  std::vector<RecordedSource> Sources;
};

bool fromJSON(const json::Value &V, Manifest &Into, json::Path At) {
  json::ObjectMapper Map(V, At);
  int Version = 0;
  if (!Map || !Map.map("version", Version))
    return false;
  if (Version != TraceVersion)
    At.report("a newer roofline wrote this");
  return Version == TraceVersion && Map.map("sources", Into.Sources);
}
} // namespace

Expected<std::vector<RecordedSource>> readManifest(StringRef Folder) {
  std::string Path = (Folder + "/" + ManifestFile).str();
  if (!sys::fs::exists(Path))
    return std::vector<RecordedSource>();
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return inputError(Text.getError().message(), {Path});
  Expected<Manifest> Read =
      parseJson<Manifest>((*Text)->getBuffer(), "manifest");
  if (!Read)
    return inputError(llvm::toString(Read.takeError()), {Path});
  return std::move(Read->Sources);
}

} // namespace roofline
