#include "plugin/editor/EditorWorker.h"

#include "model/report/ReportJson.h"
#include "plugin/HeaderLookups.h"
#include "plugin/Places.h"
#include "plugin/editor/Preamble.h"
#include "support/Digest.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

#include <sys/resource.h>

using namespace clang;

namespace roofline {

constexpr StringRef PausePragma = "roofline_pause";

class EditorWorker::Pause : public PragmaHandler {
public:
  explicit Pause(EditorWorker &Worker)
      : PragmaHandler(PausePragma), Worker(Worker) {}

  void HandlePragma(Preprocessor &Reader, PragmaIntroducer, Token &) override {
    Reader.DiscardUntilEndOfDirective();
    if (!Worker.Request)
      Worker.resumeWithNextText();
  }

private:
  EditorWorker &Worker;
};

class EditorWorker::Reads : public PPCallbacks {
public:
  explicit Reads(EditorWorker &Worker) : Worker(Worker) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    const SourceManager &Sources = Worker.Compiler.getSourceManager();
    OptionalFileEntryRef File = Sources.getFileEntryRefForID(Id);
    if (Why == LexedFileChangeReason::EnterFile && !isSystem(Kind) && File &&
        *File != *Worker.Edited)
      Worker.Inputs.emplace(File->getName(),
                            digestOfText(Sources.getBufferData(Id)));
  }

  void HasInclude(SourceLocation, StringRef, bool, OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind Kind) override {
    if (File && !isSystem(Kind) && *File != *Worker.Edited)
      if (auto Text =
              Worker.Compiler.getSourceManager().getMemoryBufferForFileOrNone(
                  *File))
        Worker.Inputs.emplace(File->getName(), digestOfText(Text->getBuffer()));
  }

private:
  EditorWorker &Worker;
};

EditorWorker::EditorWorker(CompilerInstance &Compiler)
    : Compiler(Compiler), Errors(new TextDiagnosticBuffer) {
  // clangd and the editor come first.
  constexpr int Niceness = 5;
  setpriority(PRIO_PROCESS, 0, Niceness);
  Compiler.getDiagnostics().setClient(Errors);
  WorkerStart Start = Server.readStart();

  constexpr size_t LeastRoom = size_t{1} << 15;
  SourceManager &Sources = Compiler.getSourceManager();
  FileManager &Files = Sources.getFileManager();
  for (auto &[Path, Text] : Start.Buffers) {
    bool IsEdited = Path == Start.EditedFile;
    if (IsEdited) {
      size_t Size = 2 * Text.size() + LeastRoom;
      Preamble = preambleOf(Text, Compiler.getLangOpts());
      // The rest stays, for a header that is met again and skipped.
      Text.insert(Preamble.size(), ("#pragma " + PausePragma + "\n").str());
      Text.resize(Size, ' ');
    }
    auto Buffer =
        llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Text.size(), Path);
    llvm::copy(Text, Buffer->getBufferStart());
    FileEntryRef File = Files.getVirtualFileRef(Path, Text.size(), 0);
    if (IsEdited) {
      Edited = File;
      Room = Buffer->getBuffer();
    }
    Sources.overrideFileContents(File, std::move(Buffer));
  }

  For = {Start.MainFile, Start.Arch, Start.GpuName};
  OptionalFileEntryRef Main = Files.getOptionalFileRef(Start.MainFile);
  if (!Main)
    Server.finish({WorkerReply::Unreached});
  Sources.setMainFileID(
      Sources.createFileID(*Main, SourceLocation(), SrcMgr::C_User));
  Compiler.getPreprocessor().AddPragmaHandler(new Pause(*this));
  Compiler.getPreprocessor().addPPCallbacks(std::make_unique<Reads>(*this));
  Lookups = &HeaderLookups::watch(Compiler);
}

std::map<std::string, std::string> EditorWorker::inputs() const {
  std::map<std::string, std::string> All = Inputs;
  for (const std::string &Path : Lookups->absentFromUserFolders())
    All.emplace(Path, "");
  return All;
}

void EditorWorker::resumeWithNextText() {
  if (Errors->getNumErrors() != 0)
    requireCode();
  Request =
      Server.serve({WorkerReply::Ready, 0, "", inputs()}, [&](StringRef Text) {
        return Text.size() <= Room.size() &&
               preambleOf(Text.str(), Compiler.getLangOpts()) == Preamble;
      });
  std::fill(llvm::copy(Request->Text, Room.begin()), Room.end(), ' ');
  auto &Reader =
      *static_cast<Lexer *>(Compiler.getPreprocessor().getCurrentFileLexer());
  Compiler.getSourceManager()
      .getSLocEntry(Reader.getFileID())
      .getFile()
      .getContentCache()
      .SourceLineCache = {};
  Reader.seek(Preamble.size(), true);
}

void EditorWorker::requireCode() const {
  if (Errors->getNumErrors() == 0 && Request)
    return;
  if (Errors->getNumErrors() == 0)
    Server.finish({WorkerReply::Unreached, 0, "", inputs()});
  const auto &[At, Message] = *Errors->err_begin();
  Server.finish(
      {WorkerReply::NotCompiled, 0,
       InputError(placeOf(Compiler.getSourceManager(), At), Message).message(),
       inputs()});
}

bool EditorWorker::isEdited(StringRef Path) const {
  OptionalFileEntryRef File =
      Compiler.getFileManager().getOptionalFileRef(Path);
  return File && *File == *Edited;
}

void EditorWorker::focus(FileModel &Code) const {
  if (!Code.Ir)
    return;
  llvm::SetVector<const llvm::Function *> Reaching;
  for (const llvm::Function &Body : *Code.Ir)
    if (const llvm::DISubprogram *Source = Body.getSubprogram();
        Source && isEdited(Source->getFilename()))
      Reaching.insert(&Body);
  for (size_t At = 0; At < Reaching.size(); ++At)
    for (const llvm::User *Use : Reaching[At]->users())
      if (const auto *Call = dyn_cast<llvm::CallBase>(Use))
        Reaching.insert(Call->getFunction());
  llvm::erase_if(Code.Kernels, [&](const SourceKernel &Kernel) {
    return !Reaching.contains(Kernel.Body) &&
           !(isForHover() &&
             llvm::any_of(Kernel.Sites, [&](const LaunchPlan &Plan) {
               return isEdited(Plan.Site.File);
             }));
  });
}

void EditorWorker::finish(const Report &Found, const FilesRead &ByHost) const {
  WorkerReply Reply{WorkerReply::Analysed, 0, "", inputs()};
  for (const std::string &Path : ByHost.Found)
    if (OptionalFileEntryRef File =
            Compiler.getFileManager().getOptionalFileRef(Path);
        File && *File != *Edited && !Lookups->isInSystemFolder(Path))
      if (auto Text =
              Compiler.getSourceManager().getMemoryBufferForFileOrNone(*File))
        Reply.Inputs.emplace(Path, digestOfText(Text->getBuffer()));
  for (const std::string &Path : ByHost.Absent)
    if (!Lookups->isInSystemFolder(Path))
      Reply.Inputs.emplace(Path, "");
  llvm::raw_string_ostream Out(Reply.Text);
  writeJson(Found, Out, HugeCounts::AsStrings);
  Server.finish(std::move(Reply));
}

} // namespace roofline
