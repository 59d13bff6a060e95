#include "plugin/SourceReader.h"

#include "plugin/Places.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/Triple.h"

#include <csignal>
#include <sys/prctl.h>

using namespace clang;

namespace roofline {

bool compilesDeviceCode(const CompilerInstance &Compiler) {
  return Compiler.getLangOpts().CUDAIsDevice &&
         (llvm::Triple(Compiler.getTargetOpts().Triple).isNVPTX() ||
          Gpu{.Arch = Compiler.getTargetOpts().CPU}.isCdna());
}

void endWithParent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

SourceReader::SourceReader(CompilerInstance &Compiler) : Compiler(Compiler) {
  Compiler.getPreprocessor().addCommentHandler(this);
  Log.ArchDependent = watchArchMacros(Compiler.getPreprocessor());
}

void SourceReader::followNvccFlags() {
  for (StringRef Flag :
       Compiler.getFrontendOpts().PluginArgs["roofline_nvcc"]) {
    auto [Name, Value] = Flag.split('=');
    Log.AsNvcc |= Name == "dialect";
    Nvcc.UseFastMath |= Name == "use_fast_math";
    Nvcc.Restrict |= Name == "restrict";
    if (Name == "maxrregcount" && Value.getAsInteger(10, Nvcc.MaxRegisters))
      FlagProblems.push_back(
          {{},
           ("nvcc's --maxrregcount is a number, not '" + Value + "'").str()});
    auto *Choice = llvm::StringSwitch<std::optional<bool> *>(Name)
                       .Case("prec-div", &Nvcc.PrecDiv)
                       .Case("prec-sqrt", &Nvcc.PrecSqrt)
                       .Case("fmad", &Nvcc.Fmad)
                       .Default(nullptr);
    if (Choice && (Value == "true" || Value == "false"))
      *Choice = Value == "true";
    else if (Choice)
      FlagProblems.push_back(
          {{},
           ("nvcc's --" + Name + " is true or false, not '" + Value + "'")
               .str()});
  }
  if (Log.AsNvcc)
    Dialect.emplace(Compiler);
}

bool SourceReader::HandleComment(Preprocessor &Reader, SourceRange Comment) {
  const SourceManager &Sources = Reader.getSourceManager();
  const char *Begin = Sources.getCharacterData(Comment.getBegin());
  if (annotationText(
          StringRef(Begin, Sources.getCharacterData(Comment.getEnd()) - Begin)))
    Log.Annotations.push_back(Comment);
  return false;
}

template <typename D>
void SourceReader::defer(void (ASTConsumer::*Event)(D *), D *Declaration) {
  Log.Events.emplace_back([=](ASTConsumer &To) { (To.*Event)(Declaration); });
}

/// Headers have thousands of these, and a code generator would mangle the name
/// of each. It calls some C functions that the source never names.
static bool isUnusedInline(const Decl &D) {
  if (D.isUsed())
    return false;
  if (const auto *Variable = dyn_cast<VarDecl>(&D))
    return Variable->getType().isConstQualified() && isInSystemHeader(D) &&
           (Variable->isInline() || Variable->isStaticDataMember());
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function && Function->isInlined() &&
         !Function->hasAttr<CUDAGlobalAttr>() &&
         Function->getTemplateSpecializationKind() !=
             TSK_ExplicitInstantiationDefinition &&
         (isa<CXXMethodDecl>(Function) || !Function->isExternC());
}

template <typename D>
void SourceReader::deferIfUsed(void (ASTConsumer::*Event)(D *),
                               D *Declaration) {
  Log.Events.emplace_back([=](ASTConsumer &To) {
    if (!isUnusedInline(*Declaration))
      (To.*Event)(Declaration);
  });
}

/// In nvcc's dialect, a later declaration can bring a function to the device.
bool SourceReader::mayGiveCode(const FunctionDecl &Function) const {
  return !Function.isDependentContext() &&
         (Dialect || Function.hasAttr<CUDADeviceAttr>() ||
          Function.hasAttr<CUDAGlobalAttr>());
}

/// It sifts them while the parser still has them in the processor's cache.
void SourceReader::deferDefinitions(Decl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D)) {
    for (Decl *Member : cast<DeclContext>(D)->decls())
      deferDefinitions(Member);
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
    for (Decl *Member : Class->isDependentContext()
                            ? DeclContext::decl_range({}, {})
                            : Class->decls())
      if (isa<VarDecl, CXXRecordDecl>(Member))
        deferDefinitions(Member);
  } else if (Function
                 ? mayGiveCode(*Function) &&
                       (Function->doesThisDeclarationHaveABody() ||
                        Function->hasDefiningAttr() || Function->isInlined() ||
                        Function->isTemplateInstantiation())
                 : isa<VarDecl>(D)) {
    Log.Events.emplace_back([D](ASTConsumer &To) {
      if (!isUnusedInline(*D))
        To.HandleTopLevelDecl(DeclGroupRef(D));
    });
  }
}

bool SourceReader::HandleTopLevelDecl(DeclGroupRef Group) {
  for (Decl *D : Group)
    deferDefinitions(D);
  if (Dialect)
    Dialect->declared(Group);
  return true;
}

void SourceReader::HandleInlineFunctionDefinition(FunctionDecl *D) {
  if (mayGiveCode(*D))
    deferIfUsed(&ASTConsumer::HandleInlineFunctionDefinition, D);
}

/// A code generator that starts when all types are complete has no use for
/// these.
void SourceReader::HandleTagDeclDefinition(TagDecl *D) {
  if (Dialect)
    Dialect->classWasDefined(*D);
}

void SourceReader::HandleCXXStaticMemberVarInstantiation(VarDecl *D) {
  deferIfUsed(&ASTConsumer::HandleCXXStaticMemberVarInstantiation, D);
}

void SourceReader::CompleteTentativeDefinition(VarDecl *D) {
  defer(&ASTConsumer::CompleteTentativeDefinition, D);
}

void SourceReader::HandleVTable(CXXRecordDecl *D) {
  defer(&ASTConsumer::HandleVTable, D);
}

void SourceReader::HandleTranslationUnit(ASTContext &) {
  Compiler.getPreprocessor().removeCommentHandler(this);
  if (Dialect)
    Dialect->finish();
  if (Compiler.getLangOpts().getDefaultFPContractMode() == LangOptions::FPM_Off)
    Nvcc.Fmad = false;
  fileWasRead();
}

FileModel SourceReader::makeModel(FilesRead &ByHost) {
  FileModel Model = generateDeviceCode(Compiler, Log, ByHost);
  llvm::append_range(Model.Problems, FlagProblems);
  if (Model.Ir)
    applyNvccFlags(*Model.Ir, Nvcc);
  // With relocatable code, clang makes a file's own kernels unique in its way.
  if (Log.AsNvcc)
    for (SourceKernel &Kernel : Model.Kernels)
      Kernel.Report.Symbol =
          StringRef(Kernel.Report.Symbol).split("__intern__").first.str();
  return Model;
}

} // namespace roofline
