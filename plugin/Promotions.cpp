#include "plugin/Promotions.h"

#include "plugin/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace roofline {
namespace {

bool isDouble(QualType T) {
  return T->isSpecificBuiltinType(BuiltinType::Double);
}
bool isFloat(QualType T) {
  return T->isSpecificBuiltinType(BuiltinType::Float);
}

/// The toolkit's half and eight-bit floats, which take a double as it is.
bool isNarrowFloat(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         llvm::is_contained(
             {"__half", "__nv_bfloat16", "__nv_fp8_e4m3", "__nv_fp8_e5m2"},
             Class->getName());
}

size_t countReturns(const Stmt &S) {
  size_t Count = isa<ReturnStmt>(S) ? 1 : 0;
  for (const Stmt *Child : S.children())
    Count += Child && !isa<LambdaExpr>(Child) ? countReturns(*Child) : 0;
  return Count;
}

/// What an expression of type double is made of.
class Ingredients {
public:
  explicit Ingredients(const ASTContext &Ast) : Ast(Ast) {}

  /// False if it holds a double that the author asked for.
  bool add(const Expr &Whole) {
    const Expr *E = Whole.IgnoreParenImpCasts();
    if (isFloat(E->getType())) {
      if (!E->isEvaluatable(Ast))
        Floats.push_back(E->getType());
      return true;
    }
    if (!isDouble(E->getType())) {
      HasInteger |= !E->isEvaluatable(Ast);
      return E->getType()->isIntegralOrEnumerationType();
    }
    if (llvm::APFloat Value(0.0); !isa<DeclRefExpr, ExplicitCastExpr>(E) &&
                                  E->EvaluateAsFloat(Value, Ast))
      return addConstant(*E, Value);
    if (const auto *Sign = dyn_cast<clang::UnaryOperator>(E))
      return Sign->isArithmeticOp() && add(*Sign->getSubExpr());
    if (const auto *Op = dyn_cast<clang::BinaryOperator>(E))
      return (Op->isAdditiveOp() || Op->isMultiplicativeOp()) &&
             add(*Op->getLHS()) && add(*Op->getRHS());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return add(*Choice->getTrueExpr()) && add(*Choice->getFalseExpr());
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return addMathCall(*Call);
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Variable && addVariable(*Name, *Variable);
  }

  /// The operands to make float, and the types of those that are.
  SmallVector<const Expr *> Causes;
  SmallVector<QualType> Floats;
  bool HasInteger = false;

private:
  bool addConstant(const Expr &E, llvm::APFloat Value) {
    Causes.push_back(&E);
    // Adding such a number is a way to round, which needs a double's digits.
    constexpr int FractionBits = 52;
    if (ilogb(Value) == FractionBits)
      return false;
    bool Inexact = false;
    return !(Value.convert(llvm::APFloat::IEEEsingle(),
                           llvm::APFloat::rmNearestTiesToEven, &Inexact) &
             (llvm::APFloat::opOverflow | llvm::APFloat::opUnderflow));
  }

  bool addVariable(const Expr &Name, const VarDecl &Variable) {
    if (llvm::APFloat Value(0.0);
        !Variable.isLocalVarDeclOrParm() && Name.EvaluateAsFloat(Value, Ast))
      return addConstant(Name, Value);
    if (!Variable.isLocalVarDecl() ||
        !Variable.getType()->getContainedAutoType() || !Variable.getInit())
      return false;
    if (!Followed.insert(&Variable).second)
      return true;
    // `auto sum = 0.0` asks for a double; `auto y = 0.1 * x` does not.
    size_t Before = Floats.size();
    return add(*Variable.getInit()) && Floats.size() > Before;
  }

  bool addMathCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Callee->getIdentifier() ||
        !Ast.getSourceManager().isInSystemHeader(Callee->getLocation()))
      return false;
    StringRef Name = Callee->getName();
    if (Name.starts_with("__shfl"))
      return add(*Call.getArg(Name.ends_with("_sync") ? 1 : 0));
    bool HasFloatForm = llvm::is_contained({"min", "max", "abs"}, Name) ||
                        !Ast.getTranslationUnitDecl()
                             ->lookup(&Ast.Idents.get(Name.str() + "f"))
                             .empty();
    size_t Before = Causes.size();
    if (!HasFloatForm ||
        !llvm::all_of(Call.arguments(),
                      [&](const Expr *Argument) { return add(*Argument); }))
      return false;
    // An integer argument picks the double overload too.
    if (!llvm::is_contained({"ldexp", "scalbn", "scalbln", "jn", "yn"}, Name))
      for (const Expr *Argument : Call.arguments())
        if (Argument->IgnoreParenImpCasts()->getType()->isIntegerType())
          Causes.push_back(Argument->IgnoreParenImpCasts());
    if (Causes.size() == Before)
      Causes.push_back(&Call);
    return true;
  }

  const ASTContext &Ast;
  llvm::SmallPtrSet<const VarDecl *, 4> Followed;
};

class PromotionFinder {
public:
  explicit PromotionFinder(const FunctionDecl &Function)
      : Function(Function), Ast(Function.getASTContext()),
        Sources(Ast.getSourceManager()) {}

  void visit(const Stmt &S) {
    // A lambda's body is a function of its own.
    if (isa<LambdaExpr>(S))
      return;
    if (const auto *Cast = dyn_cast<CastExpr>(&S);
        Cast && isDouble(Cast->getSubExpr()->getType()) &&
        (isFloat(Cast->getType()) || Cast->getType()->isIntegerType())) {
      consider(*Cast, {Cast->getSubExpr()}, Cast->getType());
    } else if (const auto *Op = dyn_cast<clang::BinaryOperator>(&S);
               Op && isDouble(Op->getRHS()->getType()) &&
               (Op->isComparisonOp() || Op->isCompoundAssignmentOp())) {
      consider(*Op, {Op->getLHS(), Op->getRHS()}, Op->getType());
    } else if (const Expr *Stored = narrowedBy(S)) {
      consider(cast<Expr>(S), {Stored}, Ast.FloatTy);
    } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
      if (deducesDouble())
        consider(*Return->getRetValue(), {Return->getRetValue()}, Ast.DoubleTy);
    } else if (const auto *Declared = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *Each : Declared->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each);
            Variable && Variable->getInit() && isDouble(Variable->getType()) &&
            Variable->getType()->getContainedAutoType())
          consider(*Variable->getInit(), {Variable->getInit()},
                   Variable->getType());
    }
    for (const Stmt *Child : S.children())
      if (Child)
        visit(*Child);
  }

  std::vector<Promotion> Found;

private:
  /// The double that \p S turns into a half or the like, if it does.
  static const Expr *narrowedBy(const Stmt &S) {
    const Expr *From = nullptr;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(&S);
        Made && Made->getNumArgs() == 1)
      From = Made->getArg(0);
    if (const auto *Assigned = dyn_cast<CXXOperatorCallExpr>(&S);
        Assigned && Assigned->getOperator() == OO_Equal)
      From = Assigned->getArg(1);
    return From && isDouble(From->getType()) &&
                   isNarrowFloat(cast<Expr>(S).getType())
               ? From
               : nullptr;
  }

  /// With one return only, as all would have to change their type together.
  bool deducesDouble() const {
    return isDouble(Function.getReturnType()) &&
           Function.getDeclaredReturnType()->getContainedAutoType() &&
           countReturns(*Function.getBody()) == 1;
  }

  void consider(const Expr &Whole, ArrayRef<const Expr *> Operands,
                QualType Result) {
    Ingredients Parts(Ast);
    if (!llvm::all_of(Operands, [&](const Expr *E) { return Parts.add(*E); }) ||
        Parts.Causes.empty())
      return;
    // Integers scaled to an integer are no float code, and may need the digits.
    if (isFloat(Result))
      Parts.Floats.push_back(Result);
    if (Parts.Floats.empty() || (Parts.HasInteger && Result->isIntegerType() &&
                                 !Result->isBooleanType()))
      return;

    CharSourceRange Extent = Sources.getExpansionRange(Whole.getSourceRange());
    const Expr &First = *Parts.Causes.front();
    Promotion Next{placeOf(Sources, Extent.getBegin()),
                   placeOf(Sources, Extent.getEnd()),
                   placeOf(Sources, Sources.getFileLoc(First.getBeginLoc())),
                   textOf(First)};
    std::string Type = floatName(Parts.Floats);
    for (const Expr *Cause : Parts.Causes) {
      std::optional<Fix> Edit =
          Type.empty() ? std::nullopt : makeFloat(*Cause, Type);
      if (!Edit) {
        Next.Fixes.clear();
        break;
      }
      if (!llvm::is_contained(Next.Fixes, *Edit))
        Next.Fixes.push_back(std::move(*Edit));
    }
    Found.push_back(std::move(Next));
  }

  /// Invalid for a part of a macro's body.
  CharSourceRange inFile(const Expr &E) const {
    return Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(E.getSourceRange()), Sources,
        Ast.getLangOpts());
  }

  std::string textOf(const Expr &E) const {
    const auto *Call = dyn_cast<CallExpr>(&E);
    const Expr &Shown =
        Call && Call->getDirectCallee() ? *Call->getCallee() : E;
    std::string Text =
        Lexer::getSourceText(inFile(Shown), Sources, Ast.getLangOpts()).str();
    if (Text.empty() && isa<FloatingLiteral>(Shown))
      return Lexer::getSourceText(
                 CharSourceRange::getTokenRange(
                     Sources.getSpellingLoc(Shown.getBeginLoc())),
                 Sources, Ast.getLangOpts())
          .str();
    if (Text.empty() || StringRef(Text).contains('\n')) {
      Text.clear();
      llvm::raw_string_ostream Out(Text);
      Shown.printPretty(Out, nullptr, Ast.getPrintingPolicy());
    }
    return Text;
  }

  /// A template parameter or an alias may be double elsewhere, so the fix names
  /// it. Empty if it cannot be named here.
  std::string floatName(ArrayRef<QualType> Types) const {
    std::string Name = "float";
    for (QualType T : Types) {
      if (const auto *Parameter = T->getAs<SubstTemplateTypeParmType>()) {
        const Decl *Owner = Parameter->getAssociatedDecl();
        const auto *Scope = dyn_cast<DeclContext>(Owner);
        const auto *Template = dyn_cast<FunctionTemplateDecl>(Owner);
        if ((Scope && Scope->Encloses(&Function)) ||
            (Template && Function.getPrimaryTemplate() &&
             declaresSameEntity(Template, Function.getPrimaryTemplate())))
          return Parameter->getReplacedParameter()->getNameAsString();
        Name.clear();
      } else if (const auto *Alias = T->getAs<TypedefType>();
                 Alias && Name == "float" &&
                 Alias->getDecl()->getDeclContext()->Encloses(&Function) &&
                 !Sources.isInSystemHeader(Alias->getDecl()->getLocation())) {
        Name = Alias->getDecl()->getNameAsString();
      }
    }
    return Name;
  }

  std::optional<Fix> makeFloat(const Expr &Cause,
                               const std::string &Type) const {
    CharSourceRange Range = inFile(Cause);
    if (Range.isInvalid() ||
        (isa<CallExpr>(Cause) && isDouble(Cause.getType()) &&
         !Cause.isEvaluatable(Ast)))
      return std::nullopt;
    std::string Text =
        Lexer::getSourceText(Range, Sources, Ast.getLangOpts()).str();
    const auto *Sign = dyn_cast<clang::UnaryOperator>(&Cause);
    const Expr *Digits = Sign ? Sign->getSubExpr() : &Cause;
    bool IsSpelled = Sources.getSpellingLoc(Digits->getBeginLoc()) ==
                     Sources.getFileLoc(Digits->getBeginLoc());
    // Constants are combined in double first, which keeps 1.0 - 0.999 accurate.
    bool TakesSuffix =
        Type == "float" && isa<FloatingLiteral>(Digits) && IsSpelled;
    return Fix{placeOf(Sources, Range.getBegin()),
               placeOf(Sources, Range.getEnd()),
               TakesSuffix ? Text + "f" : Type + "(" + Text + ")"};
  }

  const FunctionDecl &Function;
  const ASTContext &Ast;
  const SourceManager &Sources;
};

} // namespace

std::vector<Promotion> findPromotions(const FunctionDecl &Function) {
  PromotionFinder Finder(Function);
  if (const Stmt *Body = Function.getBody())
    Finder.visit(*Body);
  return std::move(Finder.Found);
}

} // namespace roofline
