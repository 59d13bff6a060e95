// The two attributes that share/roofline/include/nvcc/dialect.h uses. They act
// on a declaration before clang checks it.

#include "plugin/nvcc/Dialect.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace roofline {
namespace {

constexpr StringRef SharedMark = "roofline.shared";

/// nvcc's __shared__, which runs no constructor and may be extern at any type.
/// Clang refuses such an object, so it is a __device__ one until the parse
/// ends.
struct Shared : ParsedAttrInfo {
  Shared() {
    static constexpr Spelling Name{ParsedAttr::AS_GNU, "roofline_shared"};
    Spellings = Name;
  }

  AttrHandling handleDeclAttribute(Sema &Actions, Decl *Declared,
                                   const ParsedAttr &) const override {
    auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable)
      return AttributeNotApplied;
    ASTContext &Ast = Actions.Context;
    QualType Element = Ast.getBaseElementType(Variable->getType());
    if (Variable->hasExternalStorage() ||
        (!Element->isRecordType() && !Element->isDependentType())) {
      Variable->addAttr(CUDASharedAttr::Create(Ast));
      return AttributeApplied;
    }
    if (Variable->hasLocalStorage())
      Variable->setStorageClass(SC_Static);
    Variable->addAttr(CUDADeviceAttr::Create(Ast));
    Variable->addAttr(AnnotateAttr::Create(Ast, SharedMark, nullptr, 0));
    return AttributeApplied;
  }
};

bool runsOnHost(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAHostAttr>() ||
         !Function.hasAttr<CUDADeviceAttr>();
}

/// To nvcc, __host__ and __device__ are no part of a signature: a function runs
/// wherever one of its declarations says. To clang they make overloads.
struct OneSpace : ParsedAttrInfo {
  OneSpace() {
    static constexpr Spelling Name{ParsedAttr::AS_GNU, "roofline_one_space"};
    Spellings = Name;
    IsSupportedByPragmaAttribute = 1;
  }

  void getPragmaAttributeMatchRules(
      SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &Rules,
      const LangOptions &) const override {
    Rules.emplace_back(attr::SubjectMatchRule_function, true);
  }

  AttrHandling handleDeclAttribute(Sema &Actions, Decl *Declared,
                                   const ParsedAttr &) const override {
    auto *New = dyn_cast<FunctionDecl>(Declared);
    if (!New || New->hasAttr<CUDAGlobalAttr>() || isFromSystem(*New) ||
        New->getDeclContext()->isFunctionOrMethod())
      return AttributeNotApplied;
    for (NamedDecl *Found :
         New->getDeclContext()->getRedeclContext()->lookup(New->getDeclName()))
      if (FunctionDecl *Old = Found->getAsFunction();
          Old && !isFromSystem(*Old) && !Old->hasAttr<CUDAGlobalAttr>())
        unite(Actions, *Old, *New);
    // Clang forgives such a function its calls to the host's only if it may
    // never be used.
    if (New->hasAttr<CUDAHostAttr>() && New->hasAttr<CUDADeviceAttr>())
      New->setImplicitlyInline();
    return AttributeApplied;
  }

private:
  static bool isFromSystem(const FunctionDecl &Function) {
    return Function.isImplicit() ||
           Function.getASTContext().getSourceManager().isInSystemHeader(
               Function.getLocation());
  }

  static void place(FunctionDecl &Function, bool OnHost, bool OnDevice) {
    ASTContext &Ast = Function.getASTContext();
    if (OnDevice && !Function.hasAttr<CUDADeviceAttr>())
      Function.addAttr(CUDADeviceAttr::Create(Ast));
    if (OnHost && OnDevice && !Function.hasAttr<CUDAHostAttr>())
      Function.addAttr(CUDAHostAttr::Create(Ast));
  }

  static bool isMarked(const FunctionDecl &Function) {
    return Function.hasAttr<CUDAHostAttr>() ||
           Function.hasAttr<CUDADeviceAttr>();
  }

  static void unite(Sema &Actions, FunctionDecl &Old, FunctionDecl &New) {
    unsigned Lists = New.getNumTemplateParameterLists();
    bool Specializes = Old.getDescribedFunctionTemplate() &&
                       !New.getDescribedFunctionTemplate() && Lists != 0 &&
                       New.getTemplateParameterList(Lists - 1)->empty() &&
                       Old.getNumParams() == New.getNumParams();
    // A constexpr function is on both sides already.
    if (Old.isConstexpr() ||
        (runsOnHost(Old) == runsOnHost(New) &&
         Old.hasAttr<CUDADeviceAttr>() == New.hasAttr<CUDADeviceAttr>()))
      return;
    if (Specializes
            ? isMarked(New) &&
                  !(runsOnHost(Old) && Old.hasAttr<CUDADeviceAttr>())
            : Old.isDefined() || Actions.IsOverload(&New, &Old, false, false))
      return;
    bool OnHost = runsOnHost(Old) || New.hasAttr<CUDAHostAttr>(),
         OnDevice =
             Old.hasAttr<CUDADeviceAttr>() || New.hasAttr<CUDADeviceAttr>();
    place(New, OnHost, OnDevice);
    if (!Specializes)
      place(Old, OnHost, OnDevice);
  }
};

const ParsedAttrInfoRegistry::Add<Shared> SharedEntry("roofline_shared", "");
const ParsedAttrInfoRegistry::Add<OneSpace> OneSpaceEntry("roofline_one_space",
                                                          "");

} // namespace

void restoreSharedVariables(Decl &Scope) {
  if (const auto *Mark = Scope.getAttr<AnnotateAttr>();
      Mark && Mark->getAnnotation() == SharedMark) {
    Scope.dropAttrs<AnnotateAttr, CUDADeviceAttr>();
    Scope.addAttr(CUDASharedAttr::Create(Scope.getASTContext()));
  }
  if (auto *Inner = dyn_cast<DeclContext>(&Scope))
    for (Decl *Member : Inner->decls())
      restoreSharedVariables(*Member);
}

/// Takes back the `inline` that OneSpace gave, since another file may call
/// them.
void restoreExternalFunctions(Decl &Scope) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(Scope))
    for (Decl *Member : cast<DeclContext>(Scope).decls())
      restoreExternalFunctions(*Member);
  auto *Function = dyn_cast<FunctionDecl>(&Scope);
  if (!Function || !Function->doesThisDeclarationHaveABody() ||
      !Function->hasAttr<CUDAHostAttr>() ||
      !Function->hasAttr<CUDADeviceAttr>() || Function->isTemplated() ||
      Function->isTemplateInstantiation() ||
      llvm::any_of(Function->redecls(), [](const FunctionDecl *Each) {
        return Each->isInlineSpecified() || Each->isConstexpr();
      }))
    return;
  for (FunctionDecl *Each : Function->redecls())
    Each->setImplicitlyInline(false);
}

} // namespace roofline
