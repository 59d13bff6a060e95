#include "plugin/UserCode.h"

#include "plugin/Libraries.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace clang;

namespace roofline {

static void addClasses(ArrayRef<TemplateArgument> Arguments, ClassSet &Into);

/// Those in the template arguments of \p Scope, and of all that it lies in.
static void addClassesRound(const DeclContext *Scope, ClassSet &Into) {
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      addClasses(Class->getTemplateArgs().asArray(), Into);
    else if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
             Function && Function->getTemplateSpecializationArgs())
      addClasses(Function->getTemplateSpecializationArgs()->asArray(), Into);
}

static void addClasses(QualType T, ClassSet &Into) {
  const CXXRecordDecl *Class = T.getNonReferenceType()
                                   ->getPointeeOrArrayElementType()
                                   ->getAsCXXRecordDecl();
  if (Class && Into.insert(Class->getCanonicalDecl()))
    addClassesRound(Class, Into);
}

static void addClasses(ArrayRef<TemplateArgument> Arguments, ClassSet &Into) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Type)
      addClasses(Each.getAsType(), Into);
    else if (Each.getKind() == TemplateArgument::Pack)
      addClasses(Each.getPackAsArray(), Into);
}

ClassSet classesIn(QualType T) {
  ClassSet Found;
  addClasses(T, Found);
  return Found;
}

ClassSet classesIn(const FunctionDecl &Function) {
  ClassSet Found;
  addClassesRound(&Function, Found);
  return Found;
}

bool UserCode::isLambda() const {
  return Callable && isLambdaCallOperator(Callable);
}

const FunctionDecl *UserCode::enclosingFunction() const {
  if (Callable && !isLambda())
    return nullptr;
  const DeclContext *Scope = Callable ? Callable : Caller;
  while (Scope && (!isa<FunctionDecl>(Scope) || isLambdaCallOperator(Scope)))
    Scope = Scope->getParent();
  return cast_or_null<FunctionDecl>(Scope);
}

/// The call operators of \p Classes that \p Body reaches, the nearest first.
static SmallVector<const CXXMethodDecl *>
operatorsCalledBy(const llvm::Function &Body, const ClassSet &Classes,
                  CodeGenerator &Generator) {
  SmallVector<const CXXMethodDecl *> Found;
  llvm::SetVector<const llvm::Function *> Reached;
  Reached.insert(&Body);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
        Generator.GetDeclForMangledName(Reached[Next]->getName()));
    if (Method && Method->getOverloadedOperator() == OO_Call &&
        Method->getDefinition() &&
        Classes.contains(Method->getParent()->getCanonicalDecl()))
      Found.push_back(cast<CXXMethodDecl>(Method->getDefinition()));
    for (const llvm::Instruction &I : instructions(*Reached[Next]))
      for (const llvm::Value *Operand : I.operand_values())
        if (const auto *Callee = dyn_cast<llvm::Function>(Operand))
          Reached.insert(Callee);
  }
  return Found;
}

UserCode userCodeOf(const FunctionDecl &Kernel, const llvm::Function &Body,
                    CodeGenerator &Generator) {
  bool IsLibrarys = isInLibrary(Kernel);
  ClassSet Classes = classesIn(Kernel);
  Classes.remove_if([&](const CXXRecordDecl *Class) {
    return !Class->hasDefinition() ||
           Class
               ->lookup(
                   Kernel.getASTContext().DeclarationNames.getCXXOperatorName(
                       OO_Call))
               .empty() ||
           (isInLibrary(*Class->getDefinition()) &&
            !(IsLibrarys && Class->isLambda()));
  });
  if (Classes.empty())
    return {&Kernel};
  SmallVector<const CXXMethodDecl *> Found =
      operatorsCalledBy(Body, Classes, Generator);
  // A functor that gives a value is an operator in the user's own kernel, whose
  // name says more.
  auto IsOperator = [](const CXXMethodDecl *Each) {
    return !isLambdaCallOperator(Each) && !Each->getReturnType()->isVoidType();
  };
  auto IsInLibrary = [](const CXXMethodDecl *Each) {
    return isInLibrary(*Each);
  };
  if (!llvm::all_of(Found, IsInLibrary))
    llvm::erase_if(Found, IsInLibrary);
  if (!IsLibrarys || !llvm::all_of(Found, IsOperator))
    llvm::erase_if(Found, IsOperator);
  // A wrapper is instantiated with what it wraps.
  for (const CXXMethodDecl *Each : Found)
    if (ClassSet Wrapped = classesIn(*Each);
        llvm::none_of(Found, [&](const CXXMethodDecl *Other) {
          return Other->getParent() != Each->getParent() &&
                 Wrapped.contains(Other->getParent()->getCanonicalDecl());
        }))
      return {&Kernel, Each};
  return {&Kernel};
}

} // namespace roofline
