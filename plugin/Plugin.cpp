// `clang -fplugin=roofline.so` analyses the kernels beside the user's compile.

#include "engine/Engine.h"
#include "model/report/ReportJson.h"
#include "plugin/Diagnostics.h"
#include "plugin/Election.h"
#include "plugin/ParentProcesses.h"
#include "plugin/SourceReader.h"
#include "support/Output.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace roofline {
namespace {

/// A directory gets a file for each source, so that one flag serves a build.
llvm::Error writeReport(const Report &R, const Options &Flags) {
  StringRef MainFile = Flags.For.MainFile;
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
  writeJson(R, Out);
  return writeFile(Path, Text);
}

class CompileReader : public SourceReader {
public:
  CompileReader(CompilerInstance &Compiler, Options Given)
      : SourceReader(Compiler), Flags(std::move(Given)) {
    Flags.For.MainFile = Compiler.getFrontendOpts().Inputs.front().getFile();
    Flags.For.Arch = Compiler.getTargetOpts().CPU;
  }

private:
  void fileWasRead() override {
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    std::string DriverCommand = parentCommand();
    FilesRead ByHost;
    std::optional<Answer> Given = ask(
        Flags.For, Flags.Asked, [&] { return makeModel(ByHost); },
        [&](StringRef ChosenArch) {
          return !isReportingPass(Flags.For.Arch, archList(), ChosenArch,
                                  DriverCommand);
        });
    if (!Given)
      return;
    Report &Found = Given->Result;
    Found.Problems.insert(Found.Problems.begin(), Flags.Problems.begin(),
                          Flags.Problems.end());
    if (!Flags.JsonPath.empty())
      save(Found);
    diagnose(Found, Flags, Compiler.getDiagnostics());
  }

  /// Not even -w hides these warnings.
  void save(const Report &Found) const {
    if (llvm::Error Wrong = writeReport(Found, Flags))
      llvm::errs() << "warning: cannot write the report: "
                   << llvm::toString(std::move(Wrong)) << " [roofline]\n";
    // A hit replays what the compiler printed, so this is seen then too.
    if (std::string Cache = compilerCacheAbove(); !Cache.empty())
      llvm::errs() << "warning: when " << Cache << " has '"
                   << Flags.For.MainFile
                   << "' already, it does not write the report to '"
                   << Flags.JsonPath << "'; build without " << Cache
                   << ", or use 'roofline check' [roofline]\n";
  }

  std::string archList() const {
    for (const auto &[Definition, IsUndef] :
         Compiler.getPreprocessorOpts().Macros)
      if (StringRef List = Definition;
          List.consume_front("__CUDA_ARCH_LIST__="))
        return List.str();
    return "";
  }

  Options Flags;
};

class CompileAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    // Clang adds this action to any other, also to the plugin's own.
    if (!compilesDeviceCode(Compiler) ||
        Compiler.getFrontendOpts().ActionName.starts_with("roofline_"))
      return false;
    Flags = Options::parse(Arguments);
    return !Compiler.getDiagnosticOpts().IgnoreWarnings ||
           !Flags.Asked.OnlyFindings;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<CompileReader>(Compiler, std::move(Flags));
  }

  Options Flags;
};

const FrontendPluginRegistry::Add<CompileAction>
    Registration("roofline",
                 "count CUDA kernels and warn on memory-bound ones");

} // namespace
} // namespace roofline
