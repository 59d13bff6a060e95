// `clang -plugin roofline_model` writes a file's StoredModel to standard
// output. After an error, the model has the kernels that could still be read.

#include "engine/Isolation.h"
#include "engine/Link.h"
#include "plugin/HeaderLookups.h"
#include "plugin/SourceReader.h"
#include "support/Archive.h"
#include "support/Output.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace roofline {
namespace {

class ModelWriter : public SourceReader {
public:
  explicit ModelWriter(CompilerInstance &Compiler)
      : SourceReader(Compiler), Lookups(HeaderLookups::watch(Compiler)) {
    followNvccFlags();
    Errors.emplace(Compiler, Log.AsNvcc, /*HoldsBack=*/true);
  }

private:
  void fileWasRead() override {
    if (Errors->spoilsFile())
      return Errors->show(Errors->stepAside());
    Log.Errors = Damage(Compiler.getASTContext(), Errors->stepAside());
    Errors->show(Log.Errors.errors());
    IsolatedResult Run =
        runIsolated([&](SendMessage Send) { Send(encodedModel()); });
    // If this fails, the command has gone.
    consumeError(writeFile(
        "-", Run.Failure.empty() ? Run.Messages.front()
                                 : encode(StoredModel{.Fault = Run.Failure})));
  }

  std::string encodedModel() {
    StoredModel Stored;
    // The process ends sooner than the IR could be freed.
    FileModel &Model = *new FileModel(makeModel(Stored.Read));
    Lookups.addTo(Stored.Read, Compiler.getSourceManager());
    Stored.UserFiles = userFilesRead(Compiler.getSourceManager());
    if (Compiler.getLangOpts().GPURelocatableDeviceCode)
      Stored.Symbols = symbolsOf(Model);
    std::string Contents = saveModel(Model);
    Stored.Contents = Contents;
    return encode(Stored);
  }

  const HeaderLookups &Lookups;
  std::optional<ParseErrors> Errors;
};

class ModelAction : public PluginASTAction {
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    endWithParent();
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (!compilesDeviceCode(Compiler))
      return std::make_unique<ASTConsumer>();
    return std::make_unique<ModelWriter>(Compiler);
  }
};

const FrontendPluginRegistry::Add<ModelAction>
    ModelRegistration("roofline_model",
                      "write the model of a file for the roofline command");

} // namespace
} // namespace roofline
