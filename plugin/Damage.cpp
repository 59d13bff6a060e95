#include "plugin/Damage.h"

#include "plugin/Places.h"

#include "clang/AST/Attr.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace roofline {

static bool isDeviceCode(const FunctionDecl &Function) {
  return Function.hasAttr<CUDADeviceAttr>() ||
         Function.hasAttr<CUDAGlobalAttr>();
}

static bool encloses(const FunctionDecl &Function, SourceLocation At) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  CharSourceRange Whole = Sources.getExpansionRange(Function.getSourceRange());
  return At.isValid() && Whole.isValid() &&
         Sources.isPointWithin(Sources.getExpansionLoc(At), Whole.getBegin(),
                               Whole.getEnd());
}

/// Clang says nothing of the uses of a declaration that it has refused, so the
/// functions that lost a part are found by what it left in their place.
class Damage::Finder : public RecursiveASTVisitor<Finder> {
public:
  explicit Finder(Damage &Into) : Into(Into) {
    for (const ParseError &Error : Into.Errors)
      for (const FunctionDecl *Function : Error.In)
        Faulty.try_emplace(Function, &Error.Said);
  }

  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldVisitImplicitCode() { return true; }

  bool TraverseDecl(Decl *Next) {
    auto *Function = dyn_cast_or_null<FunctionDecl>(Next);
    if (Function)
      enter(*Function);
    if (Next && Next->isInvalidDecl())
      spoilOpen();
    if (auto *Variable = dyn_cast_or_null<VarDecl>(Next);
        Variable && Open.empty() && Variable->hasInit() &&
        Variable->getInit()->containsErrors())
      Variable->setInvalidDecl();
    if (Next && Next->isInvalidDecl() && isa<VarDecl>(Next))
      Next->dropAttrs<CUDADeviceAttr, CUDAConstantAttr, CUDASharedAttr>();
    RecursiveASTVisitor::TraverseDecl(Next);
    if (Function)
      Open.pop_back();
    return true;
  }

  bool VisitExpr(Expr *Value) {
    if (Value->containsErrors())
      spoilOpen();
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  llvm::DenseSet<const FunctionDecl *> UsedTemplates;

private:
  void enter(FunctionDecl &Function) {
    Open.push_back(&Function);
    const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
    if (Pattern && Function.isReferenced())
      UsedTemplates.insert(Pattern);
    if (const Note *Cause = Faulty.lookup(&Function))
      spoil(Function, *Cause);
    else if (const Note *Cause =
                 Function.hasBody() ? Faulty.lookup(Pattern) : nullptr) {
      UsedTemplates.insert(Pattern);
      spoil(Function, *Cause);
    }
  }

  void spoilOpen() {
    if (Open.empty())
      return;
    auto Near = llvm::find_if(Into.Errors, [&](const ParseError &Error) {
      return encloses(*Open.back(), Error.Diagnostics[0].getLocation());
    });
    for (FunctionDecl *Function : Open)
      spoil(*Function,
            (Near == Into.Errors.end() ? Into.Errors[0] : *Near).Said);
  }

  void spoil(FunctionDecl &Function, const Note &Cause) {
    if (!Function.isDependentContext() || Function.isInvalidDecl())
      Into.Spoilt.try_emplace(&Function, Cause);
  }

  Damage &Into;
  llvm::DenseMap<const FunctionDecl *, const Note *> Faulty;
  SmallVector<FunctionDecl *> Open;
};

Damage::Damage(ASTContext &Ast, std::vector<ParseError> Found)
    : Errors(std::move(Found)) {
  if (Errors.empty())
    return;
  Finder Search(*this);
  Search.TraverseAST(Ast);
  llvm::erase_if(Errors, [&](const ParseError &Error) {
    const FunctionDecl *Outermost =
        Error.In.empty() ? nullptr : Error.In.back();
    return Outermost && Outermost->isDependentContext() &&
           !Outermost->isInvalidDecl() &&
           !Search.UsedTemplates.contains(Outermost);
  });

  // Other code is compiled from the value or the type that such a function
  // returns.
  auto StaysInside = [](const FunctionDecl *Function) {
    return isDeviceCode(*Function) && !Function->isConstexpr() &&
           !Function->getDeclaredReturnType()->getContainedDeducedType();
  };
  for (const ParseError &Error : Errors) {
    SourceLocation At = Error.Diagnostics[0].getLocation();
    bool IsInKernel = llvm::any_of(Spoilt, [&](const auto &Entry) {
      return Entry.first->template hasAttr<CUDAGlobalAttr>() &&
             encloses(*Entry.first, At);
    });
    if (Error.In.empty() ? !IsInKernel : !StaysInside(Error.In.back())) {
      Pervasive = Error.Said;
      break;
    }
  }
}

void Damage::emptyFunctions() const {
  for (FunctionDecl *Function : llvm::make_first_range(Spoilt)) {
    if (!isDeviceCode(*Function) || Function->isDependentContext())
      continue;
    // One whose signature is sound keeps its place in the call graph.
    if (Function->getType()->containsErrors() ||
        Function->getReturnType()->isUndeducedType() ||
        llvm::any_of(Function->parameters(), [](const Decl *Parameter) {
          return Parameter->isInvalidDecl();
        })) {
      Function->dropAttrs<CUDADeviceAttr, CUDAGlobalAttr>();
      continue;
    }
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      Constructor->setNumCtorInitializers(0);
    if (Function->doesThisDeclarationHaveABody() || Function->isInvalidDecl())
      Function->setBody(new (Function->getASTContext())
                            CompoundStmt(Function->getLocation()));
  }
}

void Damage::addCodeError(SourceLocation At, Note Said) {
  CodeErrors.emplace_back(At, std::move(Said));
}

const Note *Damage::causeIn(const FunctionDecl &Function) const {
  for (FunctionDecl *Declaration : Function.redecls()) {
    if (const auto *Found = Spoilt.find(Declaration); Found != Spoilt.end())
      return &Found->second;
    for (const auto &[At, Said] : CodeErrors)
      if (encloses(*Declaration, At))
        return &Said;
  }
  return nullptr;
}

void Damage::blame(CodeGenerator &Generator, FileModel &Model) const {
  if (Errors.empty() && CodeErrors.empty())
    return;
  Model.HasErrors = true;
  llvm::MapVector<const llvm::Value *, const Note *> Reaching;
  for (const llvm::Function &Body : *Generator.GetModule())
    if (const auto *Declared = dyn_cast_or_null<FunctionDecl>(
            Generator.GetDeclForMangledName(Body.getName())))
      if (const Note *Cause = causeIn(*Declared))
        Reaching.try_emplace(&Body, Cause);
  for (size_t Next = 0; Next < Reaching.size(); ++Next) {
    auto [Callee, Cause] = *(Reaching.begin() + Next);
    for (const llvm::User *Use : Callee->users())
      Reaching.try_emplace(isa<llvm::Instruction>(Use)
                               ? cast<llvm::Instruction>(Use)->getFunction()
                               : Use,
                           Cause);
  }

  if (Pervasive)
    Model.Caveat =
        ("clang cannot read line " + llvm::Twine(Pervasive->Where.Line) +
         " of '" + llvm::sys::path::filename(Pervasive->Where.File) +
         "', which is taken to make no difference")
            .str();
  std::vector<Note> Told;
  for (SourceKernel &Kernel : Model.Kernels)
    if (const Note *Cause = Reaching.lookup(Kernel.Body)) {
      Told.push_back(*Cause);
      Kernel.Defect = {
          Cause->Where,
          "kernel '" + Kernel.Report.shortName() +
              "' is left out, since clang cannot read this: " + Cause->Message};
    } else if (Pervasive) {
      addCaveat(*Kernel.Body, Model.Caveat);
    }
  // Another file's kernel would count what is left of them.
  for (llvm::Function &Body : *Generator.GetModule())
    if (Reaching.contains(&Body))
      Body.deleteBody();

  for (const ParseError &Error : Errors)
    if (llvm::none_of(Told, [&](const Note &Cause) {
          return Cause == Error.Said ||
                 llvm::any_of(Error.In, [&](auto *Function) {
                   const Note *Own = causeIn(*Function);
                   return Own && *Own == Cause;
                 });
        }))
      return Model.Problems.push_back(
          {Error.Said.Where, "clang cannot read this: " + Error.Said.Message});
}

} // namespace roofline
