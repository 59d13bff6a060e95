#include "model/report/ReportJson.h"
#include "plugin/Analyze.h"
#include "plugin/Diagnostics.h"
#include "plugin/HeaderLookups.h"
#include "plugin/ParentProcesses.h"
#include "plugin/editor/EditorWorker.h"
#include "plugin/nvcc/Dialect.h"
#include "support/Output.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/xxhash.h"

#include <csignal>
#include <sys/prctl.h>

using namespace clang;

namespace roofline {
namespace {

/// A directory gets a file for each source, so that one flag serves a build.
llvm::Error writeReport(const Report &R, const Options &Flags,
                        StringRef MainFile) {
  SmallString<256> Path(Flags.JsonPath), Source(MainFile);
  if (Path.ends_with("/") || llvm::sys::fs::is_directory(Path)) {
    if (std::error_code Code = llvm::sys::fs::create_directories(Path))
      return llvm::createFileError(Path, Code);
    if (std::error_code Code = llvm::sys::fs::make_absolute(Source))
      return llvm::createFileError(Source, Code);
    llvm::sys::path::append(
        Path, llvm::sys::path::filename(MainFile) + "-" +
                  llvm::utohexstr(llvm::xxh3_64bits(Source), true, 8) +
                  ".json");
  }
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  writeJson(R, Out,
            Flags.Driven ? HugeCounts::AsStrings : HugeCounts::AsNumbers);
  return writeFile(Path, Text);
}

/// Only takes notes while the file is parsed; all work is done at its end.
class Consumer : public ASTConsumer, public CommentHandler {
public:
  Consumer(CompilerInstance &Compiler, Options Flags)
      : Compiler(Compiler), Flags(std::move(Flags)) {
    Compiler.getPreprocessor().addCommentHandler(this);
    Log.AsNvcc = this->Flags.AsNvcc;
    Log.ArchDependent = watchArchMacros(Compiler.getPreprocessor());
    if (this->Flags.ForEditor)
      Editor.emplace(Compiler);
    else if (this->Flags.ForGate)
      Lookups = &HeaderLookups::watch(Compiler);
    if (this->Flags.AsNvcc)
      Dialect.emplace(Compiler);
    if (this->Flags.Driven)
      Errors.emplace(Compiler, this->Flags.AsNvcc, !Editor);
  }

  bool HandleComment(Preprocessor &Reader, SourceRange Comment) override {
    const SourceManager &Sources = Reader.getSourceManager();
    const char *Begin = Sources.getCharacterData(Comment.getBegin());
    if (annotationText(StringRef(
            Begin, Sources.getCharacterData(Comment.getEnd()) - Begin)))
      Log.Annotations.push_back(Comment);
    return false;
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    Log.Events.emplace_back(
        [Group](ASTConsumer &To) { To.HandleTopLevelDecl(Group); });
    if (Dialect)
      Dialect->declared(Group);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override {
    defer(&ASTConsumer::HandleInlineFunctionDefinition, D);
  }
  void HandleTagDeclDefinition(TagDecl *D) override {
    defer(&ASTConsumer::HandleTagDeclDefinition, D);
    if (Dialect)
      Dialect->classWasDefined(*D);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    defer(&ASTConsumer::HandleCXXStaticMemberVarInstantiation, D);
  }
  void CompleteTentativeDefinition(VarDecl *D) override {
    defer(&ASTConsumer::CompleteTentativeDefinition, D);
  }
  void HandleVTable(CXXRecordDecl *D) override {
    defer(&ASTConsumer::HandleVTable, D);
  }

  void HandleTranslationUnit(ASTContext &Ast) override {
    Compiler.getPreprocessor().removeCommentHandler(this);
    if (Dialect)
      Dialect->finish();
    if (Compiler.getLangOpts().getDefaultFPContractMode() ==
        LangOptions::FPM_Off)
      Flags.Nvcc.Fmad = false;
    if (Editor)
      answerEditor();
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    if (Errors && Errors->spoilsFile())
      return Errors->show(Errors->stepAside());
    if (Errors) {
      Log.Errors = Damage(Ast, Errors->stepAside());
      Errors->show(Log.Errors.errors());
    } else if (Diagnostics.hasErrorOccurred()) {
      return;
    }
    DevicePass Pass{Compiler.getFrontendOpts().Inputs.front().getFile().str(),
                    Compiler.getTargetOpts().CPU, archList(),
                    [&] { return generateDeviceCode(Compiler, Log); }};
    std::optional<Report> Found = analyzeFile(Flags, Pass);
    if (!Found)
      return;
    if (Flags.ListsParameters)
      Found->SourceFiles = userFilesRead(Compiler.getSourceManager());
    if (Lookups)
      Lookups->addTo(*Found, Compiler.getSourceManager());
    if (!Flags.JsonPath.empty())
      if (llvm::Error Wrong = writeReport(*Found, Flags, Pass.MainFile))
        // Not even -w hides this.
        llvm::errs() << "warning: cannot write the report: "
                     << llvm::toString(std::move(Wrong)) << " [roofline]\n";
    // A hit replays what the compiler printed, so this is seen then too.
    if (!Flags.JsonPath.empty() && !Flags.Driven)
      if (std::string Cache = compilerCacheAbove(); !Cache.empty())
        llvm::errs() << "warning: when " << Cache << " has '" << Pass.MainFile
                     << "' already, it does not write the report to '"
                     << Flags.JsonPath << "'; build without " << Cache
                     << ", or use 'roofline check' [roofline]\n";
    if (!Flags.Driven)
      diagnose(*Found, Flags, Diagnostics);
  }

private:
  [[noreturn]] void answerEditor() {
    Editor->requireCode();
    Flags.WantsFormulas = Editor->isForHover();
    auto Generate = [&] {
      DeviceCode Code = generateDeviceCode(Compiler, Log);
      Editor->focus(Code);
      return Code;
    };
    Editor->finish(
        analyzeFile(Flags, {Editor->mainFile(), Compiler.getTargetOpts().CPU,
                            "", Generate})
            .value_or(Report()));
  }

  template <typename D>
  void defer(void (ASTConsumer::*Event)(D *), D *Declaration) {
    Log.Events.emplace_back([=](ASTConsumer &To) { (To.*Event)(Declaration); });
  }

  std::string archList() const {
    for (const auto &[Definition, IsUndef] :
         Compiler.getPreprocessorOpts().Macros)
      if (StringRef List = Definition;
          List.consume_front("__CUDA_ARCH_LIST__="))
        return List.str();
    return "";
  }

  CompilerInstance &Compiler;
  Options Flags;
  ParseLog Log;
  std::optional<EditorWorker> Editor;
  std::optional<NvccDialect> Dialect;
  std::optional<ParseErrors> Errors;
  const HeaderLookups *Lookups = nullptr;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    if (!Compiler.getLangOpts().CUDAIsDevice ||
        !llvm::Triple(Compiler.getTargetOpts().Triple).isNVPTX())
      return false;
    Flags = Options::parse(Arguments);
    // A driver or a wrapper script may lie between the command and us.
    if (Flags.Driven)
      prctl(PR_SET_PDEATHSIG, SIGKILL);
    return !Compiler.getDiagnosticOpts().IgnoreWarnings || !Flags.onlyWarns();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Compiler, std::move(Flags));
  }

  Options Flags;
};

const FrontendPluginRegistry::Add<Action>
    Registration("roofline",
                 "count CUDA kernels and warn on memory-bound ones");

} // namespace
} // namespace roofline
