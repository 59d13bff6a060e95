// ccache and sccache key a compile on its preprocessed text, which has neither
// comments nor settings. So where one of them runs the preprocessor, the plugin
// takes that action over, and adds digests of both to the text.

#include "model/settings/SettingsFiles.h"
#include "plugin/Options.h"
#include "plugin/ParentProcesses.h"
#include "support/Digest.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/Utils.h"

#include <dlfcn.h>

using namespace clang;

namespace roofline {
namespace {

/// An action must say whether it replaces clang's before it sees the compiler.
bool preprocessesForCache() {
  std::string Command = ownCommand();
  SmallVector<StringRef> Words(llvm::split(Command, '\0'));
  return is_contained(Words, "-E") &&
         !is_contained(Words, "-frewrite-includes") &&
         !compilerCacheAbove().empty();
}

/// A cache takes the files in line markers for headers.
void printMarker(StringRef Path, raw_ostream &Out) {
  Out << "# 1 \"" << join(llvm::split(Path, '"'), "\\\"") << "\"\n";
}

void printSettings(CompilerInstance &Compiler, StringRef MainFile,
                   raw_ostream &Out) {
  Options Flags =
      Options::parse(Compiler.getFrontendOpts().PluginArgs["roofline"]);
  for (const std::string &Path :
       settingsFilesOf(MainFile, Flags.For.ConfigPath, Flags.For.GpuFiles))
    if (auto Text = llvm::MemoryBuffer::getFile(Path)) {
      printMarker(Path, Out);
      Out << "// " << digestOfText((*Text)->getBuffer()) << '\n';
    }
}

/// Of whole files, since this may be the host's pass, which skips the comments
/// of the device's.
void printAnnotated(const SourceManager &Sources, raw_ostream &Out) {
  std::set<std::string> Digests;
  for (const auto &[File, Contents] :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (std::optional<StringRef> Text = Contents->getBufferDataIfLoaded();
        Text && Text->contains_insensitive("roofline"))
      Digests.insert(digestOfText(*Text));
  for (const std::string &Digest : Digests)
    Out << "// " << Digest << '\n';
}

/// A direct mode goes by the headers of last time, so it would miss a settings
/// file that appears. It is not used if a header has the macro for the time,
/// which the plugin's own file has, in this very text.
void preventDirectMode(raw_ostream &Out) {
  static const char Text[] = "// With __TIME__ in it, for roofline.\n";
  if (Dl_info Plugin{}; dladdr(Text, &Plugin) != 0)
    printMarker(Plugin.dli_fname, Out);
  Out << Text;
}

class PreprocessAction : public PluginASTAction {
  ActionType getActionType() override {
    return preprocessesForCache() ? ReplaceAction : CmdlineAfterMainAction;
  }
  bool usesPreprocessorOnly() const override { return true; }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return nullptr;
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    std::unique_ptr<raw_ostream> Out = Compiler.createDefaultOutputFile(
        /*Binary=*/false, getCurrentFileOrBufferName());
    if (!Out)
      return;
    DoPrintPreprocessedInput(Compiler.getPreprocessor(), Out.get(),
                             Compiler.getPreprocessorOutputOpts());
    if (!Compiler.getLangOpts().CUDA)
      return;
    printSettings(Compiler, getCurrentFileOrBufferName(), *Out);
    printAnnotated(Compiler.getSourceManager(), *Out);
    preventDirectMode(*Out);
  }
};

const FrontendPluginRegistry::Add<PreprocessAction> PreprocessRegistration(
    "roofline_preprocess",
    "tell a compiler cache what roofline's verdicts rest on");

} // namespace
} // namespace roofline
