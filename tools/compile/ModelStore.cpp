#include "tools/compile/ModelStore.h"

#include "engine/IrFile.h"
#include "support/Archive.h"
#include "support/Paths.h"
#include "tools/Table.h"
#include "tools/compile/Progress.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace roofline {
namespace {

struct ModelEntry {
  std::vector<InputState> Inputs;
  std::string Diagnostics;
  StoredModel Model;
};

Error checkFile(const Compilation &Job) {
  const std::string &File = Job.File;
  if (!Job.Defect.empty())
    return inputError(Job.Defect, {File});
  if (!sys::fs::is_regular_file(File))
    return inputError(
        "'" + File +
        (sys::fs::exists(File) ? "' is not a file" : "' does not exist"));
  return Error::success();
}

Error prepareCommand(const Toolchain &Tools, const Compilation &Job,
                     ClangCommand &Clang) {
  if (Error Wrong = checkFile(Job))
    return Wrong;
  return Clang.prepare(Tools, Job);
}

std::string modelKey(const Compilation &Job, const ClangCommand &Clang) {
  std::string Key = "model " + absolutePath(Job.File) + Clang.identity();
  for (const char *Variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    Key += sys::Process::GetEnv(Variable).value_or("-");
  return Key;
}

Error compileError(const Compilation &Job, StringRef Said) {
  size_t At = Said.find("error: ");
  StringRef First = At == StringRef::npos ? ""
                                          : Said.slice(Said.rfind('\n', At) + 1,
                                                       Said.find('\n', At));
  return inputError("clang could not compile '" + Job.File + "'" +
                    (First.contains("file not found")
                         ? "; give it the flags that it needs after --"
                         : "") +
                    (First.empty() ? "" : " (" + printable(First) + ")"));
}

} // namespace

ModelStore::ModelStore(Toolchain Found, const CompileOptions &Options)
    : Tools(std::move(Found)), Verbose(Options.Verbose),
      HidesDiagnostics(Options.HidesDiagnostics) {
  SmallString<256> Folder(Options.CacheFolder);
  if (Folder.empty() && sys::path::cache_directory(Folder))
    Folder += "/roofline";
  if (!Options.SkipsCache && !Folder.empty())
    Disk.emplace(
        Folder.str().str(),
        ArrayRef<std::string>{"/proc/self/exe", Tools.Plugin, Tools.Clang});
}

ModelStore::Slot &ModelStore::slotOf(const std::string &Key) {
  std::lock_guard Turn(Guard);
  return Slots[Key];
}

bool ModelStore::load(const std::string &Key, Slot &Into) {
  std::optional<Cache::Entry> Kept = Disk ? Disk->load(Key) : std::nullopt;
  std::optional<ModelEntry> Entry =
      Kept ? decode<ModelEntry>(Kept->Contents) : std::nullopt;
  if (!Entry || !Inputs.areUnchanged(Entry->Model.Read, Entry->Inputs))
    return false;
  Into.Model = std::move(Entry->Model);
  Into.Diagnostics = std::move(Entry->Diagnostics);
  Into.Bytes = std::move(Kept->Owner);
  return true;
}

void ModelStore::store(const std::string &Key, Slot &From) {
  std::optional<std::vector<InputState>> States =
      Inputs.record(From.Model->Read);
  if (!States)
    return;
  Disk->store(Key, encode(ModelEntry{*States, From.Diagnostics, *From.Model}));
  // Mapped from the cache, a large build's models need no memory of their own.
  load(Key, From);
}

Error ModelStore::compile(const Compilation &Job, const ClangCommand &Clang,
                          Slot &Into) {
  std::vector<std::string> Words = Clang.wordsForPlugin("roofline_model");
  if (Verbose)
    say(shellCommand(Words) + "\n");
  Expected<ProgramResult> Run = runCaptured(Words);
  // nvcc accepts `pointer > 0`. Clang only does for a debugger, and then also
  // lets templates find other comparisons valid, so that is a last resort.
  if (Run && StringRef(Run->Errors)
                 .contains("ordered comparison between pointer and zero")) {
    Words.insert(Words.begin() + 1, {"-Xclang", "-fdebugger-support"});
    Run = runCaptured(Words);
  }
  if (!Run)
    return Run.takeError();
  Into.Diagnostics = Run->Errors;
  // After an error, the model has the kernels that could still be read.
  if (Run->Status != 0 && (Run->Status != 1 || Run->Output.empty()))
    return compileError(Job, Run->Errors);
  Into.Bytes = MemoryBuffer::getMemBufferCopy(Run->Output);
  std::optional<StoredModel> Model =
      decode<StoredModel>(Into.Bytes->getBuffer());
  if (!Model)
    return inputError("'" + Job.File +
                      "' was not compiled as CUDA device code");
  if (!Model->Fault.empty())
    return inputError("the analysis of '" + Job.File +
                      "' failed: " + Model->Fault);
  Model->Read.Found.erase(Clang.macrosPath());
  erase(Model->UserFiles, Clang.macrosPath());
  Into.Model = std::move(Model);
  return Error::success();
}

/// Reading it takes no longer than the cache would.
CompiledFile ModelStore::getIr(const Compilation &Job) {
  Slot &Own = slotOf("ir " + Job.File);
  std::call_once(Own.IsFilled, [&] {
    Error Wrong = checkFile(Job);
    Expected<IrFile> Read = Wrong ? std::move(Wrong) : readIrFile(Job.File);
    if (!Read)
      return appendProblems(Read.takeError(), Own.Problems);
    Own.Bytes = MemoryBuffer::getMemBufferCopy(Read->Contents);
    Own.Arch = Read->Arch;
    Own.Model = {.Read = {{Read->Files.begin(), Read->Files.end()}},
                 .UserFiles = Read->Files,
                 .Contents = Own.Bytes->getBuffer()};
  });
  return {Own.Model ? &*Own.Model : nullptr, Own.Arch, Own.Problems};
}

CompiledFile ModelStore::get(const Compilation &Job, bool IsAskedAbout) {
  if (isIrFile(Job.File))
    return getIr(Job);
  ClangCommand Clang;
  if (Error Wrong = prepareCommand(Tools, Job, Clang)) {
    CompiledFile Unread;
    appendProblems(std::move(Wrong), Unread.Problems);
    return Unread;
  }
  std::string Key = modelKey(Job, Clang);
  Slot &Own = slotOf(Key);
  std::call_once(Own.IsFilled, [&] {
    if (Verbose && !Job.DroppedFlags.empty())
      say(Job.File + ": dropped " + shellCommand(Job.DroppedFlags) + "\n");
    if (load(Key, Own)) {
      if (Verbose)
        say(Job.File + ": from the cache\n");
      return;
    }
    appendProblems(compile(Job, Clang, Own), Own.Problems);
    if (Own.Model && Disk)
      store(Key, Own);
  });
  if (IsAskedAbout && !HidesDiagnostics && !Own.Diagnostics.empty())
    std::call_once(Own.IsShown, [&] { say(Own.Diagnostics); });
  return {Own.Model ? &*Own.Model : nullptr, Clang.realArch(), Own.Problems};
}

std::optional<FilesRead> ModelStore::knownInputsOf(const Compilation &Job) {
  if (isIrFile(Job.File)) {
    const StoredModel *Model = getIr(Job).Model;
    return Model ? Model->Read : FilesRead{{Job.File}};
  }
  ClangCommand Clang;
  Slot Stored;
  if (errorToBool(prepareCommand(Tools, Job, Clang)) ||
      !load(modelKey(Job, Clang), Stored))
    return std::nullopt;
  return std::move(Stored.Model->Read);
}

} // namespace roofline
