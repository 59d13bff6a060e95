#include "plugin/nvcc/Dialect.h"

#include "plugin/Places.h"
#include "support/LlvmVersions.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace roofline {

namespace {

/// `#pragma roofline_forget A B` takes clang's variables of these names out of
/// scope, so that a header can declare them anew.
class Forget : public PragmaHandler {
public:
  explicit Forget(CompilerInstance &Compiler)
      : PragmaHandler("roofline_forget"), Compiler(Compiler) {}

  void HandlePragma(Preprocessor &Reader, PragmaIntroducer,
                    Token &Name) override {
    Sema &Actions = Compiler.getSema();
    TranslationUnitDecl &File = *Actions.Context.getTranslationUnitDecl();
    for (Reader.Lex(Name); Name.is(tok::identifier); Reader.Lex(Name))
      if (auto *Variable =
              File.lookup(Name.getIdentifierInfo()).find_first<VarDecl>()) {
        File.removeDecl(Variable);
        Actions.TUScope->RemoveDecl(Variable);
        Actions.IdResolver.RemoveDecl(Variable);
      }
  }

private:
  CompilerInstance &Compiler;
};

/// By the user, and not by clang's inference.
template <typename Space> bool isMarked(const Decl &Function) {
  const auto *Mark = Function.getAttr<Space>();
  return Mark && !Mark->isImplicit();
}

} // namespace

NvccDialect::NvccDialect(CompilerInstance &Compiler) : Compiler(Compiler) {
  // For __shared__ objects, which pass for __device__ ones during the parse.
  Compiler.getLangOpts().GPUAllowDeviceInit = true;
  // For `(unsigned)pointer`. No keyword or macro comes with it at this stage.
  Compiler.getLangOpts().MicrosoftExt = true;
  Compiler.getPreprocessor().AddPragmaHandler(new Forget(Compiler));
  switchMacroViews(Compiler);
  repairTokens(Compiler, Members.Templates);
}

void NvccDialect::classWasDefined(TagDecl &Class) {
  ASTContext &Ast = Class.getASTContext();
  for (Decl *Member : Class.decls()) {
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      Members.Templates.insert(Template->getIdentifier());
    else if (const auto *Type = dyn_cast<TypeDecl>(Member))
      Members.Types.insert(Type->getIdentifier());
    else if (isa<VarDecl, EnumConstantDecl>(Member))
      Members.Values.insert(cast<NamedDecl>(Member)->getIdentifier());
    // nvcc ignores the execution space of `__device__ S() = default`.
    if (auto *Method = dyn_cast<CXXMethodDecl>(Member);
        Method && Method->isExplicitlyDefaulted() &&
        isMarked<CUDAHostAttr>(*Method) != isMarked<CUDADeviceAttr>(*Method)) {
      Method->addAttr(CUDAHostAttr::CreateImplicit(Ast));
      Method->addAttr(CUDADeviceAttr::CreateImplicit(Ast));
    }
  }
}

/// To nvcc, `const float R = 2` is a constant from which sizes can be made.
static void makeRealsConstant(Decl &Scope) {
  if (auto *Variable = dyn_cast<VarDecl>(&Scope);
      Variable && !Variable->isInvalidDecl() &&
      Variable->getType()->isRealFloatingType() &&
      Variable->getType().isConstQualified() &&
      !Variable->getType().isVolatileQualified() && Variable->hasInit() &&
      !Variable->getInit()->isValueDependent() &&
      Variable->hasConstantInitialization())
    Variable->setConstexpr(true);
  if (isa<NamespaceDecl, LinkageSpecDecl>(Scope) && !isInSystemHeader(Scope))
    for (Decl *Member : cast<DeclContext>(Scope).decls())
      makeRealsConstant(*Member);
}

void NvccDialect::declared(DeclGroupRef Group) {
  for (Decl *Declared : Group) {
    Definitions.push_back(Declared);
    makeRealsConstant(*Declared);
    addTypenames(Compiler.getSema(), Members, *Declared);
  }
}

void NvccDialect::finish() {
  Compiler.getLangOpts().GPUAllowDeviceInit = false;
  for (Decl *Definition : Definitions) {
    restoreSharedVariables(*Definition);
    if (Compiler.getLangOpts().GPURelocatableDeviceCode)
      restoreExternalFunctions(*Definition);
  }
}

static bool isInMacro(SourceLocation At, StringRef Name,
                      CompilerInstance &Compiler) {
  const SourceManager &Sources = Compiler.getSourceManager();
  for (; At.isMacroID(); At = Sources.getImmediateExpansionRange(At).getBegin())
    if (!Sources.isMacroArgExpansion(At) &&
        Lexer::getImmediateMacroName(At, Sources, Compiler.getLangOpts()) ==
            Name)
      return true;
  return false;
}

bool isValidForNvcc(const Diagnostic &Error, CompilerInstance &Compiler) {
  switch (Error.getID()) {
  // Clang drops the hint, or goes on as if the source were put right.
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_pragma_loop_compatibility:
  case diag::err_requires_positive_value:
  case diag::err_missing_dependent_template_keyword:
  case diag::err_template_arg_must_be_type_suggest:
  case diag::err_template_param_shadow:
  case diag::err_member_extra_qualification:
  case diag::err_switch_into_protected_scope:
  case diag::err_cuda_nonstatic_constdev:
#if ROOFLINE_HAS_GUIDE_TARGET_ERROR
  case diag::err_deduction_guide_target_attr:
#endif
  // dialect.h leaves its attribute on until the file ends.
  case diag::err_pragma_attribute_no_pop_eof:
    return true;
  // It offers the fix only where it has gone on with it, as in sizeof(T::type).
  case diag::err_typename_missing:
    return Error.getNumFixItHints() != 0;
  // nvcc looks at inline PTX only where it is instantiated, as clang will
  // again.
  case diag::err_asm_invalid_escape:
  case diag::err_asm_invalid_operand_number:
    return Compiler.getSema().CurContext->isDependentContext();
  // nvcc only warns when a function for both sides calls one for the host.
  // Clang says so once the whole file is read, and has kept the call.
  case diag::err_ref_bad_target:
    return Compiler.getSema().CurContext->isTranslationUnit() &&
           Error.getArgKind(3) == DiagnosticsEngine::ak_sint &&
           Error.getArgSInt(3) ==
               static_cast<int>(CUDAFunctionTarget::HostDevice);
  default:
    // nvcc takes larger clusters, and ones whose size is left to the launch.
    return isInMacro(Error.getLocation(), "__cluster_dims__", Compiler);
  }
}

} // namespace roofline
