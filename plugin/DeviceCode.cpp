#include "plugin/DeviceCode.h"

#include "model/report/Labels.h"
#include "plugin/Comments.h"
#include "plugin/KernelNames.h"
#include "plugin/Libraries.h"
#include "plugin/Places.h"
#include "plugin/Promotions.h"
#include "plugin/host/HostPass.h"
#include "plugin/host/LibraryLaunches.h"
#include "support/LlvmVersions.h"

#include "passes/target/nvptx/NvccSemantics.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTDiagnostic.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace roofline {
namespace {

/// A code generator drops the whole module after an error, unless it is kept
/// from knowing.
class CodeErrors : public DiagnosticConsumer {
public:
  explicit CodeErrors(Damage &Into) : Into(Into) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Severity,
                        const Diagnostic &Said) override {
    if (Severity < DiagnosticsEngine::Error || Said.getLocation().isInvalid())
      return;
    Into.addCodeError(Said.getLocation(),
                      {placeOf(Said.getSourceManager(), Said.getLocation()),
                       StoredDiagnostic(Severity, Said).getMessage().str()});
    const_cast<DiagnosticsEngine *>(Said.getDiags())->Reset(true);
  }

private:
  Damage &Into;
};

/// All that a code generator refers to.
struct Generation {
  Generation(CompilerInstance &Compiler, Damage &Errors)
      : Diagnostics(new DiagnosticIDs,
                    newDiagnosticOptions<DiagnosticOptions>(),
                    new CodeErrors(Errors)) {
    Diagnostics.setSourceManager(&Compiler.getSourceManager());
    Diagnostics.SetArgToStringFn(FormatASTNodeDiagnosticArgument,
                                 &Compiler.getASTContext());
    Settings.OptimizationLevel = 2;
    // Otherwise every loop is marked as one not to unroll.
    Settings.UnrollLoops = true;
    Settings.setInlining(CodeGenOptions::NormalInlining);
    Settings.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    Settings.DebugColumnInfo = true;
    // Keeps file names as diagnostics spell them.
    Settings.DebugCompilationDir = ".";
    Settings.RelaxedAliasing = Compiler.getCodeGenOpts().RelaxedAliasing;
    Generator = std::unique_ptr<CodeGenerator>(CreateLLVMCodeGen(
        Diagnostics, "roofline", &Compiler.getVirtualFileSystem(),
        Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(),
        Settings, Context));
  }

  DiagnosticsEngine Diagnostics;
  CodeGenOptions Settings;
  llvm::LLVMContext Context;
  std::unique_ptr<CodeGenerator> Generator;
};

/// Clang does not pass __cluster_dims__ on to NVPTX.
void markCluster([[maybe_unused]] const FunctionDecl &Kernel,
                 [[maybe_unused]] llvm::Function &Body) {
#if ROOFLINE_HAS_CLUSTER_DIMS
  const auto *Cluster = Kernel.getAttr<CUDAClusterDimsAttr>();
  if (!Cluster)
    return;
  Dim3 Size{1, 1, 1};
  for (auto [Given, Extent] : llvm::zip(
           std::array{Cluster->getX(), Cluster->getY(), Cluster->getZ()}, Size))
    if (Given)
      Extent =
          Given->EvaluateKnownConstInt(Kernel.getASTContext()).getExtValue();
  Body.addFnAttr("nvvm.cluster_dim", toString(Size));
#endif
}

ParameterScalars parameterScalars(const FunctionDecl &Kernel,
                                  const llvm::Function &Body, bool AsNvcc) {
  ParameterScalars Scalars;
  if (Kernel.getNumParams() != Body.arg_size())
    return Scalars;
  for (auto [Index, Parameter] : llvm::enumerate(Kernel.parameters())) {
    std::string Name = Parameter->getNameAsString();
    // The elements of a parameter pack share a name.
    if (Name.empty() ||
        llvm::count_if(Kernel.parameters(), [&](const ParmVarDecl *Other) {
          return Other->getName() == Name;
        }) > 1)
      Name = (Name.empty() ? "arg" : Name) + std::to_string(Index);
    Scalars.push_back(scalarsOf(*Parameter, Name, *Body.getArg(Index), AsNvcc));
  }
  return Scalars;
}

std::vector<KernelInput> deviceVariables(CodeGenerator &Generator) {
  std::vector<KernelInput> Inputs;
  for (llvm::GlobalVariable &Global : Generator.GetModule()->globals()) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(
        Generator.GetDeclForMangledName(Global.getName()));
    if (!Variable || Variable->hasAttr<CUDASharedAttr>() ||
        isInSystemHeader(*Variable))
      continue;
    // The host may write to any device variable but one that is declared const.
    if (Variable->getType().isConstant(Variable->getASTContext()) &&
        Variable->hasInit()) {
      Global.setExternallyInitialized(false);
      continue;
    }
    Global.setExternallyInitialized(true);
    for (SourceInput &Scalar :
         scalarsOf(*Variable, Variable->getName(), Global))
      Inputs.push_back(std::move(Scalar.Input));
  }
  return Inputs;
}

bool namesWarpSize(const Stmt *Root) {
  for (SmallVector<const Stmt *> Pending{Root}; !Pending.empty();) {
    const Stmt *Next = Pending.pop_back_val();
    if (const auto *Use = dyn_cast_or_null<DeclRefExpr>(Next);
        Use && Use->getDecl()->getIdentifier() &&
        Use->getDecl()->getName() == "warpSize")
      return true;
    if (Next)
      llvm::append_range(Pending, Next->children());
  }
  return false;
}

std::shared_ptr<FunctionFacts> functionFacts(CodeGenerator &Generator) {
  auto Facts = std::make_shared<FunctionFacts>();
  for (llvm::Function &Body : *Generator.GetModule()) {
    const auto *Declared =
        Body.getSubprogram()
            ? dyn_cast_or_null<FunctionDecl>(
                  Generator.GetDeclForMangledName(Body.getName()))
            : nullptr;
    if (!Declared || !Declared->getDefinition())
      continue;
    if (!isInLibrary(*Declared->getDefinition()) &&
        namesWarpSize(Declared->getBody()))
      Body.addFnAttr(WarpSizeAttribute);
    if (isInLibrary(*Declared->getDefinition()))
      Facts->Libraries.insert(Body.getSubprogram());
    else if (llvm::any_of(instructions(Body), [](const llvm::Instruction &I) {
               return I.getType()->isDoubleTy();
             }))
      Facts->Promotions[Body.getSubprogram()] =
          findPromotions(*Declared->getDefinition());
  }
  return Facts;
}

} // namespace

FileModel generateDeviceCode(CompilerInstance &Compiler, const ParseLog &Log,
                             FilesRead &ByHost) {
  ASTContext &Ast = Compiler.getASTContext();
  Damage Errors = Log.Errors;
  Errors.emptyFunctions();
  CodeGenerator &Generator = *(new Generation(Compiler, Errors))->Generator;
  Generator.Initialize(Ast);
  for (const auto &Event : Log.Events)
    Event(Generator);
  Generator.HandleTranslationUnit(Ast);
  FileModel Code;
  if (!Generator.GetModule()) {
    Code.Problems.push_back(
        {{}, "clang cannot generate device code for this file"});
    return Code;
  }

  LaunchSites Sites(Ast);
  HostPass Host(Compiler, Sites, *Log.ArchDependent, Log.AsNvcc);
  Comments Annotations(Log.Annotations, Sites.kernels(), Ast);
  LibraryLaunches Conventions(Sites);
  std::vector<UserCode> Origins;
  Code.Variables = deviceVariables(Generator);
  Code.Hints = Annotations.hints();
  Code.Functions = functionFacts(Generator);
  for (llvm::Function &Body : *Generator.GetModule()) {
    const auto *Declared = dyn_cast_or_null<FunctionDecl>(
        Generator.GetDeclForMangledName(Body.getName()));
    if (Body.isDeclaration() || !Declared ||
        !Declared->hasAttr<CUDAGlobalAttr>() || !Declared->getDefinition())
      continue;
    const FunctionDecl &Kernel = *Declared->getDefinition();
    markCluster(Kernel, Body);
    ParameterScalars Parameters = parameterScalars(Kernel, Body, Log.AsNvcc);
    addHiddenParameter(Kernel, *Generator.GetModule(), Log.AsNvcc, Parameters);
    std::vector<KernelInput> Inputs;
    for (const std::vector<SourceInput> &Scalars : Parameters)
      for (const SourceInput &Scalar : Scalars)
        Inputs.push_back(Scalar.Input);
    UserCode &Origin =
        Origins.emplace_back(userCodeOf(Kernel, Body, Generator));
    std::optional<SitePlans> Plans =
        Conventions.plans(Origin, Body, Parameters);
    if (!Plans)
      Plans = Host.plans(Kernel, Parameters, Target::of(Body).sizes());
    Code.Kernels.push_back({{{.Symbol = Body.getName().ltrim('\1').str(),
                              .LaunchesLeftOut = Plans->LeftOut}},
                            !Origin.Call      ? LibraryShare::None
                            : Origin.Callable ? LibraryShare::Launch
                                              : LibraryShare::LaunchAndCode,
                            &Body,
                            std::move(Inputs),
                            {},
                            std::move(Plans->Kept)});
  }
  nameKernels(Origins, Code.Kernels);
  for (auto [Origin, Kernel] : llvm::zip(Origins, Code.Kernels))
    Kernel.Comments = Annotations.claim(Origin, Origins);
  // A kernel that is only declared, or never instantiated, keeps its comments.
  for (const FunctionDecl *Kernel : Sites.kernels())
    Annotations.claim({Kernel});
  for (const FunctionDecl *Function : Sites.unusedCode())
    Annotations.excuse(*Function);
  Code.Problems = Annotations.problems();
  ByHost = Host.headers();
  Errors.blame(Generator, Code);
  Code.Ir = std::unique_ptr<llvm::Module>(Generator.ReleaseModule());
  llvm::sort(Code.Kernels, [](const SourceKernel &A, const SourceKernel &B) {
    return std::tie(A.Report.Where, A.Report.Symbol) <
           std::tie(B.Report.Where, B.Report.Symbol);
  });
  labelKernels(llvm::to_vector(
      llvm::map_range(Code.Kernels, [](SourceKernel &Kernel) -> KernelInfo * {
        return &Kernel.Report;
      })));
  return Code;
}

} // namespace roofline
