// The host loop that a launch is in.

#include "plugin/host/HostScope.h"

#include "clang/AST/ExprCXX.h"

#include <cmath>

using namespace clang;

namespace roofline {

static bool isLoop(const Stmt &S) {
  const auto *Do = dyn_cast<DoStmt>(&S);
  // Macros wrap their statements in do ... while (0).
  return Do ? !isa<IntegerLiteral, CXXBoolLiteralExpr>(
                  Do->getCond()->IgnoreParenImpCasts())
            : isa<ForStmt, WhileStmt, CXXForRangeStmt>(S);
}

/// In the order of the source. \p Visit says whether to look inside.
static void visitStatements(const Stmt *Root,
                            llvm::function_ref<bool(const Stmt &)> Visit) {
  for (SmallVector<const Stmt *> Pending{Root}; !Pending.empty();)
    if (const Stmt *Next = Pending.pop_back_val(); Next && Visit(*Next))
      llvm::append_range(Pending,
                         llvm::reverse(llvm::to_vector(Next->children())));
}

/// Whether \p Bytes grows with the launch: it has a byte for each thread.
static bool isAsLargeAs(const Size &Bytes, const LaunchPlan &Plan) {
  if (!Plan.Grid || !Plan.Block)
    return false;
  auto ValueOf = [](const Size &Root) {
    constexpr int64_t AnySize = 1 << 12;
    SizeBindings Values;
    bool IsNamed = true;
    visitSize(Root, [&](const SizeExpr &Node) {
      if (Node.isUnknown()) {
        IsNamed &= !Node.Name.empty();
        Values[&Node] = {Node.Value && toDouble(*Node.Value) > 1
                             ? *Node.Value
                             : Integer(AnySize)};
      }
      return true;
    });
    std::optional<SizeValue> Found = evaluate(Root, Values);
    return Found && IsNamed ? toDouble(Found->Value) : NAN;
  };
  double Threads = 1;
  for (const Size &Axis : llvm::concat<const Size>(*Plan.Grid, *Plan.Block))
    Threads *= ValueOf(Axis);
  return ValueOf(Bytes) >= Threads;
}

void HostScope::describeLoopRound(const Stmt &At, const LaunchPlan &Plan,
                                  HostCall &Into) {
  const Stmt *Round = &At;
  while (Round && !isLoop(*Round))
    Round = Index.parent(*Round);
  if (!Round)
    return;
  bool IsPast = false;
  visitStatements(Function.getBody(), [&](const Stmt &Each) {
    Into.Loop += !IsPast && isLoop(Each) ? 1 : 0;
    IsPast |= &Each == Round;
    return !IsPast && !isa<Expr>(Each);
  });
  visitStatements(Round, [&](const Stmt &Each) {
    const auto *Call = dyn_cast<CallExpr>(&Each);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Callee && Callee->getIdentifier() && Call->getNumArgs() > 2 &&
        llvm::is_contained({"cudaMemcpy", "cudaMemcpyAsync"},
                           Callee->getName()) &&
        branchesRound(Each) == branchesRound(At) &&
        isAsLargeAs(size(*Call->getArg(2)), Plan))
      ++Into.Copies;
    return &Each == Round || !isLoop(Each);
  });
}

} // namespace roofline
