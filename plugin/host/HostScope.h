#ifndef ROOFLINE_PLUGIN_HOST_HOSTSCOPE_H
#define ROOFLINE_PLUGIN_HOST_HOSTSCOPE_H

#include "passes/Budgets.h"
#include "plugin/host/BodyIndex.h"

#include "llvm/ADT/FoldingSet.h"

namespace clang {
class ASTContext;
class BinaryOperator;
class CastExpr;
class CXXConstructExpr;
class InitListExpr;
class SwitchStmt;
class UnaryOperator;
} // namespace clang

namespace roofline {

/// One call of a host function, in which expressions become size trees.
class HostScope {
public:
  /// \p From is the call or construction in \p Caller; with no caller,
  /// parameters and the object are unknown. It is the \p Nth call there.
  HostScope(BodyIndexes &Indexes, const clang::FunctionDecl &Function,
            HostScope *Caller = nullptr, const clang::Expr *From = nullptr,
            unsigned Nth = 1);

  /// The scalar at \p Path in \p E. Variables are read at \p At if it is given.
  Size size(const clang::Expr &E, const MemberPath &Path = {},
            const clang::Stmt *At = nullptr);
  /// Looks through casts and through variables that certainly hold something at
  /// \p Path. Null if that is not known.
  std::pair<const clang::Expr *, HostScope *>
  origin(const clang::Expr &E, const MemberPath &Path = {});
  /// The call in \p Outer that leads here; null if that is this scope.
  const clang::Expr *callIn(const HostScope &Outer) const {
    return !Caller || this == &Outer ? nullptr
           : Caller == &Outer        ? From
                                     : Caller->callIn(Outer);
  }
  /// Adds the functions that a pointer or a table in \p E may hold.
  void addFunctions(const clang::Expr &E, const MemberPath &Path,
                    llvm::DenseSet<const clang::FunctionDecl *> &Into);
  /// Adds the tests that lead to \p At, in this call and in its callers.
  void addConditions(const clang::Stmt &At, std::vector<SiteCondition> &Into);

  /// The functions that \p At is a part of: this one, and its callers. With
  /// \p CallerDecides, this one only launches what it is given.
  std::vector<HostCall> callsRound(const clang::Stmt &At,
                                   const LaunchPlan &Plan, bool CallerDecides);

  /// Adds the fields of the tensor map at \p Path in \p E, or behind the
  /// pointer there, if the call that encodes it is in sight.
  void addTensorMap(const clang::Expr &E, const MemberPath &Path,
                    const std::string &Name, LaunchPlan &Into);
  /// From the attributes of the cudaLaunchConfig_t that \p Configuration leads
  /// to.
  std::optional<std::array<Size, 3>> clusterOf(const clang::Expr &Configuration,
                                               const clang::Stmt &At);
  const clang::ASTContext &ast() const;

private:
  struct Source {
    const clang::Expr *Value = nullptr;
    HostScope *Scope = nullptr;
    /// How much of the path the value already stands for.
    size_t Consumed = 0;
  };

  // Those that return a tree, but for variable(), return null if nothing is
  // known.
  Size build(const clang::Expr &E, const MemberPath &Path,
             const clang::Stmt *At);
  Size conversion(const clang::CastExpr &Cast, const MemberPath &Path,
                  const clang::Stmt *At);
  Size unary(const clang::UnaryOperator &Operator, const MemberPath &Path,
             const clang::Stmt *At);
  Size binary(const clang::BinaryOperator &Operator);
  Size element(const clang::InitListExpr &List, const MemberPath &Path);
  Size typed(SizeExpr::Kind Op, std::vector<Size> Operands,
             const clang::Expr &E);

  // HostVariables.cpp. A null variable stands for the object behind `this`.
  Size variable(const clang::VarDecl *Variable, const MemberPath &Path,
                BodyIndex::Point Where);
  Size deviceAttributeIn(const clang::VarDecl *Variable,
                         BodyIndex::Point Where);
  bool isCaptured(const clang::VarDecl *Variable) const;
  Size captured(const clang::VarDecl &Variable, const MemberPath &Path);
  Source initial(const clang::VarDecl *Variable, const MemberPath &Path);
  Size changed(const BodyIndex::Change &By, const MemberPath &Path);
  Size merged(const clang::IfStmt &Branch, const clang::VarDecl *Variable,
              const MemberPath &Path);
  bool mayChangeUnseen(const clang::VarDecl *Variable, const MemberPath &Path);
  bool isShared(const clang::VarDecl *Variable, const MemberPath &Path);

  // HostPointers.cpp: an unknown for each allocation, with bytes added.
  Size pointer(const clang::Expr &E, const MemberPath &Path,
               const clang::Stmt *At);
  Size pointerValue(const clang::Expr &E, const MemberPath &Path,
                    const clang::Stmt *At);
  Size libraryPointer(const clang::CallExpr &Call, const MemberPath &Path);
  Size address(const clang::Expr &Object);
  Size fromInteger(const clang::Expr &Number);
  Size advanced(Size Start, const clang::Expr &Count, clang::QualType Element,
                bool Backwards = false);
  Size stepped(const clang::Stmt &Step);
  Size unsurePointer(const clang::VarDecl *Variable, const MemberPath &Path,
                     Size Defined, bool IsAssigned);
  Size reread(const Size &Pointer, const clang::Stmt &At);

  // HostTensorMaps.cpp
  struct Encoding {
    const clang::CallExpr *Call = nullptr;
    HostScope *Scope = nullptr;
    /// Whether no other call, and no earlier run of this one, may have made it.
    bool IsSure = true;
  };
  Encoding encodingOf(const clang::Expr &E, const MemberPath &Path);
  std::vector<Encoding> encodingsInto(const clang::VarDecl &Variable,
                                      const MemberPath &Path,
                                      const clang::Stmt *Before);
  std::optional<Encoding> encodingBy(const clang::Expr &Target,
                                     const MemberPath &Path);
  Size listElement(const clang::Expr &List, uint64_t Nth);

  // HostFunctions.cpp
  void addFunctionsIn(const clang::VarDecl &Variable, const MemberPath &Path,
                      BodyIndex::Point Where,
                      llvm::DenseSet<const clang::FunctionDecl *> &Into);

  // SiteConditions.cpp
  std::vector<SiteCondition> conditionsOf(const clang::Stmt &At);
  bool isRuledOut(const clang::Stmt &At);
  SiteCondition condition(const clang::Expr &Test, bool Holds);
  SiteCondition inSwitch(const clang::SwitchStmt &Switch,
                         const clang::Stmt &Inside);

  // HostNames.cpp
  void nameAfterText(const Size &Node, const clang::Expr &E,
                     const MemberPath &Path) const;
  void nameAfterVariable(const Size &Node, const clang::VarDecl *Variable,
                         const MemberPath &Path) const;
  std::string branchesRound(const clang::Stmt &At);
  std::string owner() const;
  std::string context() const;

  // HostLoops.cpp
  void describeLoopRound(const clang::Stmt &At, const LaunchPlan &Plan,
                         HostCall &Into);

  // HostCalls.cpp
  std::optional<BodyIndexes::TableRow>
  rowAskedBy(const clang::CallExpr &Call, const clang::FunctionDecl &Callee,
             const MemberPath &Path);
  Size call(const clang::CallExpr &Call, const MemberPath &Path);
  Size construction(const clang::CXXConstructExpr &New, const MemberPath &Path);
  Size returned(const clang::Stmt *S, const MemberPath &Path, Size Otherwise);
  Size onReturn(const clang::VarDecl *Variable, const MemberPath &Path);
  HostScope *enter(const clang::FunctionDecl &Callee, const clang::Expr &Call);

  BodyIndexes &Indexes;
  const clang::FunctionDecl &Function;
  const BodyIndex &Index;
  HostScope *Caller;
  const clang::Expr *From;
  unsigned Nth;
  /// Shared with the callers, so that no host code takes long or fills the
  /// stack.
  struct Allowance {
    int Calls = budget::HostCalls, Depth = budget::HostDepth,
        OpenReturns = budget::HostReturns, Candidates = budget::HostCandidates;
    /// The allocations that globals hold or are, which all calls see alike.
    std::map<std::tuple<const void *, MemberPath, bool>, Size> Arrays;
  };
  std::shared_ptr<Allowance> Left;
  std::map<const clang::Expr *, std::unique_ptr<HostScope>> Callees;
  std::map<std::tuple<const void *, MemberPath, const void *, const void *>,
           Size>
      Known;
  /// Pointers by how they are spelled, with the statement that they are in or
  /// the changes that their variables have seen.
  std::map<
      std::tuple<llvm::FoldingSetNodeID, MemberPath, std::vector<const void *>>,
      Size>
      BySpelling;
};

/// Whether the scalar at \p Path in a \p T is a pointer to data. \p T may be
/// null if the path starts at a member.
bool leadsToPointer(clang::QualType T, const MemberPath &Path);

const clang::FieldDecl *fieldNamed(clang::QualType T, llvm::StringRef Name);

inline MemberPath rest(const MemberPath &Path, size_t Consumed = 1) {
  return {Path.begin() + static_cast<ptrdiff_t>(Consumed), Path.end()};
}

inline const clang::FieldDecl *firstField(const MemberPath &Path) {
  const auto *Field =
      Path.empty() ? nullptr
                   : std::get_if<const clang::FieldDecl *>(&Path.front());
  return Field ? *Field : nullptr;
}

} // namespace roofline

#endif
