// `clang -plugin roofline_editor` is a worker of `roofline clangd`.

#include "engine/Engine.h"
#include "engine/Isolation.h"
#include "plugin/SourceReader.h"
#include "plugin/editor/EditorWorker.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace roofline {
namespace {

class EditReader : public SourceReader {
public:
  explicit EditReader(CompilerInstance &Compiler)
      : SourceReader(Compiler), Editor(Compiler) {
    followNvccFlags();
    Errors.emplace(Compiler, Log.AsNvcc, /*HoldsBack=*/false);
  }

private:
  /// This is a copy of the worker, made for one version of the text.
  void fileWasRead() override {
    Editor.requireCode();
    FileModel Model;
    FilesRead ByHost;
    runOnLargeStack([&] { Model = makeModel(ByHost); });
    Editor.focus(Model);
    Question Asked{.Formulas = Editor.isForHover() ? FormulaSearch::Quick
                                                   : FormulaSearch::None,
                   .Breakdowns = false,
                   .OnlyFindings = true};
    Editor.finish(
        ask(Editor.setup(), Asked, [&] { return std::move(Model); })->Result,
        ByHost);
  }

  EditorWorker Editor;
  std::optional<ParseErrors> Errors;
};

class EditorAction : public PluginASTAction {
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    endWithParent();
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<EditReader>(Compiler);
  }
};

const FrontendPluginRegistry::Add<EditorAction>
    EditorRegistration("roofline_editor", "analyse an editor's texts");

} // namespace
} // namespace roofline
