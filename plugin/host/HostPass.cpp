#include "plugin/host/HostPass.h"

#include "plugin/HeaderLookups.h"
#include "plugin/Places.h"
#include "plugin/nvcc/Dialect.h"
#include "support/LlvmVersions.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace roofline {
namespace {

class FirstError : public DiagnosticConsumer {
public:
  FirstError(CompilerInstance &Compiler, bool AsNvcc, std::string &Into)
      : Compiler(Compiler), AsNvcc(AsNvcc), Into(Into) {}

  /// What a system header lacks shows as an error where the user needs it.
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    bool HasPlace = Info.hasSourceManager() && Info.getLocation().isValid();
    if (!Into.empty() || Level < DiagnosticsEngine::Error ||
        (Level == DiagnosticsEngine::Error && HasPlace &&
         Info.getSourceManager().isInSystemHeader(Info.getLocation())))
      return;
    if (AsNvcc && Compiler.hasSema() && isValidForNvcc(Info, Compiler))
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Into = InputError(HasPlace
                          ? placeOf(Info.getSourceManager(), Info.getLocation())
                          : Location(),
                      Message.str().str())
               .message();
  }

private:
  CompilerInstance &Compiler;
  bool AsNvcc;
  std::string &Into;
};

/// Device code is most of the work, and has no bearing on a launch.
class ParseHostCode : public ASTFrontendAction {
public:
  explicit ParseHostCode(bool AsNvcc) : AsNvcc(AsNvcc) {}

  const HeaderLookups *Lookups = nullptr;

private:
  struct Consumer : ASTConsumer {
    bool shouldSkipFunctionBody(Decl *D) override {
      return D->getAsFunction() && isDeviceOnly(*D->getAsFunction());
    }
    void HandleTagDeclDefinition(TagDecl *D) override {
      if (Dialect)
        Dialect->classWasDefined(*D);
    }
    bool HandleTopLevelDecl(DeclGroupRef Group) override {
      if (Dialect)
        Dialect->declared(Group);
      return true;
    }
    std::optional<NvccDialect> Dialect;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Lookups = &HeaderLookups::watch(Compiler);
    auto Made = std::make_unique<Consumer>();
    if (AsNvcc)
      Made->Dialect.emplace(Compiler);
    return Made;
  }

  bool AsNvcc;
};

void turnToHost(CompilerInvocation &Flags) {
  FrontendOptions &Frontend = Flags.getFrontendOpts();
  TargetOptions &Target = Flags.getTargetOpts();
  std::swap(Target.Triple, Frontend.AuxTriple);
  Target.CPU = std::exchange(Frontend.AuxTargetCPU, std::nullopt).value_or("");
  Target.FeaturesAsWritten =
      std::exchange(Frontend.AuxTargetFeatures, std::nullopt)
          .value_or(std::vector<std::string>());
  Target.Features.clear();
  Target.FeatureMap.clear();
  Flags.getLangOpts().CUDAIsDevice = false;
  std::erase_if(Flags.getPreprocessorOpts().Macros, [](const auto &Macro) {
    StringRef Name = Macro.first;
    return Name.starts_with("__CUDA_ARCH_") &&
           !Name.starts_with("__CUDA_ARCH_LIST__");
  });
  Frontend.SkipFunctionBodies = true;
  Frontend.AddPluginActions.clear();
  Frontend.PluginArgs.clear();
  // Nothing of the user's is to be written.
  Flags.getDependencyOutputOpts() = {};
}

std::string mangledName(const FunctionDecl &Kernel) {
  std::unique_ptr<MangleContext> Mangler(
      Kernel.getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(&Kernel))
    return Kernel.getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(GlobalDecl(&Kernel, KernelReferenceKind::Kernel), Out);
  return Name;
}

/// The scalars of \p InDevicePass, with the host pass's members on their paths.
ParameterScalars scalarsIn(const FunctionDecl &Kernel,
                           ParameterScalars InDevicePass) {
  for (auto [Parameter, Scalars] :
       llvm::zip(Kernel.parameters(), InDevicePass)) {
    if (Scalars.empty())
      continue;
    std::vector<SourceInput> Own =
        scalarsOf(*Parameter, "", *Scalars[0].Input.Holder);
    // Where the two layouts differ, the kernel does not get what the host
    // gives.
    if (!llvm::equal(Own, Scalars,
                     [](const SourceInput &A, const SourceInput &B) {
                       return A.Input.Offset == B.Input.Offset &&
                              A.Input.Bytes == B.Input.Bytes;
                     }))
      Scalars.clear();
    for (auto [Scalar, InHost] : llvm::zip(Scalars, Own))
      Scalar.Path = InHost.Path;
  }
  return InDevicePass;
}

} // namespace

void HostPass::parse() {
  IsParsed = true;
  CompilerInstance &Host = *new CompilerInstance;
  Host.getInvocation() = Compiler.getInvocation();
  turnToHost(Host.getInvocation());
  Host.setDiagnostics(new DiagnosticsEngine(
      new DiagnosticIDs, newDiagnosticOptions<DiagnosticOptions>(),
      new FirstError(Host, AsNvcc, Failure)));
  Host.getDiagnostics().setSeverityForAll(diag::Flavor::WarningOrError,
                                          diag::Severity::Ignored);

  // An editor's buffers stand in for files.
  const SourceManager &Sources = Compiler.getSourceManager();
  for (const auto &[File, Content] :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (std::optional<llvm::MemoryBufferRef> Buffer =
            Content->getBufferIfLoaded();
        Buffer && Content->BufferOverridden)
      Host.getPreprocessorOpts().addRemappedFile(
          File.getName(), llvm::MemoryBuffer::getMemBufferCopy(
                              Buffer->getBuffer(), File.getName())
                              .release());
  OptionalFileEntryRef Main =
      Sources.getFileEntryRefForID(Sources.getMainFileID());

  auto &Action = *new ParseHostCode(AsNvcc);
  if (!Main || !Host.createTarget() ||
      !Action.BeginSourceFile(
          Host,
          {Main->getName(), Host.getFrontendOpts().Inputs.front().getKind()}) ||
      llvm::errorToBool(Action.Execute())) {
    Failure = Failure.empty() ? "it cannot be started" : Failure;
    return;
  }
  Action.Lookups->addTo(Headers, Host.getSourceManager());
  for (const FunctionDecl *Kernel :
       Sites.emplace(Host.getASTContext()).launchable())
    if (Kernel && Kernel->hasAttr<CUDAGlobalAttr>() &&
        !Kernel->isDependentContext() && !Kernel->isInvalidDecl())
      Kernels[mangledName(*Kernel)] = Kernel;
}

SitePlans HostPass::plans(const FunctionDecl &Kernel,
                          const ParameterScalars &Parameters,
                          const TargetSizes &Sizes) {
  std::optional<SitePlans> OfDevice;
  if (!IsParsed) {
    OfDevice = InDevicePass.plans(Kernel, Parameters, Sizes);
    std::vector<const FunctionDecl *> Read;
    llvm::copy_if(
        InDevicePass.functionsRead(), std::back_inserter(Read),
        [](const FunctionDecl *Each) { return isInSystemHeader(*Each); });
    if (std::exchange(Compared, Read.size()) == Read.size() ||
        !hostMayDiffer(Kernel.getASTContext(), Text, Read))
      return std::move(*OfDevice);
    parse();
  }

  SitePlans Plans;
  std::string Doubt;
  if (auto InHost = Kernels.find(mangledName(Kernel));
      Sites && InHost != Kernels.end())
    Plans = Sites->plans(*InHost->second,
                         scalarsIn(*InHost->second, Parameters), Sizes);
  if (Plans.Kept.empty()) {
    Plans = OfDevice ? std::move(*OfDevice)
                     : InDevicePass.plans(Kernel, Parameters, Sizes);
    Doubt = "only the device pass has this launch, and the host's sizes may be "
            "others";
  }
  for (LaunchPlan &Plan : Plans.Kept)
    Plan.Doubt =
        Failure.empty()
            ? Doubt
            : "the host's sizes may be others, since the host pass fails: " +
                  Failure;
  return Plans;
}

} // namespace roofline
