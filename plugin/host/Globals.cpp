// What the file writes to its variables with static storage.

#include "plugin/host/BodyIndex.h"

#include "plugin/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace roofline {
namespace {

/// Takes every use for a write but those that plainly read.
class WriteFinder : public RecursiveASTVisitor<WriteFinder> {
public:
  explicit WriteFinder(GlobalWrites &Written) : Written(Written) {}

  // The visitor calls these by name.
  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  bool shouldVisitTemplateInstantiations() const { return true; }

  bool TraverseDecl(Decl *D) {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    return !D || (Function && Function->isDependentContext()) ||
           isInSystemHeader(*D) || RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *Cast) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        (Cast->isGLValue() && Cast->getType().isConstQualified()))
      Read = holderOf(*Cast->getSubExpr());
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Read);
        Name && Cast->isGLValue() && Name == holderOf(*Cast->getSubExpr()))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        BoundAsConst.emplace_back(Variable, Cast->getType());
    return true;
  }

  bool VisitExplicitCastExpr(ExplicitCastExpr *Cast) {
    // A reference to const is the one way in that is no write by itself.
    if (Cast->isGLValue() ||
        isa<UnaryOperator>(Cast->getSubExpr()->IgnoreParenImpCasts()))
      Unconsted.insert(unconstedBy(*Cast));
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *Operator) {
    if (Operator->getOpcode() == BO_Assign)
      Assignment = Operator;
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) {
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && Variable->hasGlobalStorage() && Name != Read)
      Written[Variable->getCanonicalDecl()].push_back(
          Assignment && Assignment->getLHS() == Name ? Assignment->getRHS()
                                                     : nullptr);
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  void find(ASTContext &Ast) {
    TraverseAST(Ast);
    for (auto [Variable, As] : BoundAsConst)
      if (Unconsted.contains(As.getCanonicalType().getTypePtr()))
        Written[Variable->getCanonicalDecl()].push_back(nullptr);
  }

private:
  static const Expr *holderOf(const Expr &Part) {
    const Expr *Bare = Part.IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(Bare))
      return holderOf(*Member->getBase());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Bare))
      return holderOf(*Element->getBase());
    return Bare;
  }

  GlobalWrites &Written;
  const BinaryOperator *Assignment = nullptr;
  const Expr *Read = nullptr;
  std::vector<std::pair<const VarDecl *, QualType>> BoundAsConst;
  llvm::DenseSet<const Type *> Unconsted;
};

} // namespace

ArrayRef<const Expr *> BodyIndexes::writesTo(const VarDecl &Global) {
  if (!WrittenGlobals)
    WriteFinder(WrittenGlobals.emplace()).find(Global.getASTContext());
  return (*WrittenGlobals)[Global.getCanonicalDecl()];
}

bool BodyIndexes::isNeverWritten(const VarDecl &Global) {
  if (Global.isExternallyVisible() || Global.isStaticDataMember() ||
      Global.hasAttr<CUDADeviceAttr>() || Global.hasAttr<CUDAConstantAttr>() ||
      Global.getType().isVolatileQualified())
    return false;
  return writesTo(Global).empty();
}

} // namespace roofline
