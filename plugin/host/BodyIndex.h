#ifndef ROOFLINE_PLUGIN_HOST_BODYINDEX_H
#define ROOFLINE_PLUGIN_HOST_BODYINDEX_H

#include "plugin/Scalars.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class CallExpr;
class CXXRecordDecl;
class Decl;
class Expr;
class FunctionDecl;
class IfStmt;
class QualType;
class Stmt;
class Type;
} // namespace clang

namespace roofline {

class BodyIndexes;

/// Where the variables of one host function are changed. Throughout, a null
/// variable stands for the object behind `this`.
class BodyIndex {
public:
  struct Change {
    /// The part of the variable that it changes.
    MemberPath Path;
    const clang::Stmt *At;
    /// The new value, for a plain assignment.
    const clang::Expr *Value = nullptr;
    /// A pointer or a lambda may change the variable at any later time.
    bool Escapes = false;

    /// How a helper that makes the change reaches the variable.
    struct HelperCall {
      const clang::Expr *Reference;
      const clang::FunctionDecl *Helper;
      const clang::VarDecl *As;
      /// How much of the path leads to what the helper was given.
      size_t Prefix;
    };
    std::optional<HelperCall> InHelper;
    /// The variable is a pointer that gets a new allocation.
    bool Allocates = false;
  };

  /// Just before a statement, or just after it.
  struct Point {
    const clang::Stmt *At;
    bool After = false;
  };

  /// What a part of a variable holds at some point. With neither a last change
  /// nor a last branch, that is its initial value.
  struct Definition {
    /// The last change that is sure to have run.
    const Change *Last = nullptr;
    /// Or an `if` that is sure to have run, with changes in its arms.
    const clang::IfStmt *Branch = nullptr;
    /// Another change that may have run since.
    const Change *Possible = nullptr;
    /// That change adds to the value or scales it, before the point is first
    /// reached, so that the earlier value is no likely one.
    bool BuildsUp = false;
  };

  BodyIndex(const clang::FunctionDecl &Function, BodyIndexes &Others);

  Definition definition(const clang::VarDecl *Variable, const MemberPath &Path,
                        Point Where) const;
  /// Every change of any part of \p Variable, in the order of the text.
  const std::vector<Change> &changes(const clang::VarDecl *Variable) const;
  llvm::ArrayRef<const clang::Expr *>
  references(const clang::VarDecl *Variable) const {
    auto Found = References.find(Variable);
    if (Found == References.end())
      return {};
    return Found->second;
  }
  /// Whether an enclosing `if` with a constant condition rules \p At out.
  bool isDead(const clang::Stmt &At) const;
  /// Whether \p At runs as a part of the function, and not of a lambda in it.
  bool runsDirectly(const clang::Stmt &At) const;
  /// Whether the only way out is the end of the body.
  bool runsToItsEnd() const;
  bool hasLabels() const { return FirstLabel.has_value(); }
  llvm::ArrayRef<const clang::Stmt *> returns() const { return Returns; }
  /// Whether \p Later may run after \p Earlier has.
  bool mayReach(const clang::Stmt &Earlier, Point Later) const {
    return isBefore(Earlier, Later) || comesRound(Earlier, *Later.At, nullptr);
  }
  /// Whether \p Later cannot run before \p Earlier has.
  bool surelyPrecedes(const clang::Stmt &Earlier,
                      const clang::Stmt &Later) const {
    return runsDirectly(Earlier) && isBefore(Earlier, {&Later}) &&
           dominates(Earlier, {&Later});
  }
  /// Code that did not compile may have changed any variable.
  bool hasErrors() const { return HasErrors; }
  const clang::Stmt *parent(const clang::Stmt &S) const;
  const clang::Stmt &fullExpression(const clang::Expr &Part) const;

private:
  struct Node {
    const clang::Stmt *Parent;
    /// In order of traversal, on the way in and on the way out.
    unsigned Enter, Leave;
  };
  /// The part of a variable that an expression names.
  struct Place {
    const clang::Expr *Whole;
    MemberPath Path;
    /// False below an index that varies, or in an arm of `?:`.
    bool IsCertain = true;
    bool IsInArm = false;
  };

  // Changes.cpp: what a use does to a variable.
  std::optional<Place> placeNamedBy(const clang::Expr &Reference) const;
  std::vector<Change> changesThrough(const clang::Expr &Reference) const;
  std::optional<std::vector<Change>>
  changesByHelper(const clang::Expr &Reference, const Place &Given) const;
  std::vector<Change> escapesWhileMade(const clang::VarDecl *Variable) const;
  bool isOnlyRead(const Place &Used) const;

  // Addresses.cpp: what may be done through a variable's address.
  bool isReadOnlyPointer(const clang::Expr &Pointer) const;
  bool isReadOnlyAsConst(const clang::Expr &Use, clang::QualType T) const;
  bool onlyHoldsArguments(const clang::VarDecl &Array) const;
  bool goesToLaunch(const clang::Expr &Array) const;
  const clang::CallExpr *allocationInto(const clang::Expr &Pointer) const;
  const clang::Expr &converted(const clang::Expr &E) const;

  void index(const clang::Stmt &S, const clang::Stmt *Parent);
  bool encloses(const clang::Stmt &Outer, const clang::Stmt &Inner) const;
  bool isBefore(const clang::Stmt &Earlier, Point Later) const;
  bool dominates(const clang::Stmt &Earlier, Point Later) const;
  bool isSureToRun(const Change &Earlier, Point Later) const;
  const clang::IfStmt *branchRound(const clang::Stmt &S, Point Later) const;
  bool comesRound(const clang::Stmt &Later, const clang::Stmt &At,
                  const clang::Stmt *Since) const;

  const clang::FunctionDecl &Function;
  BodyIndexes &Others;
  unsigned Clock = 0;
  /// A goto can lead from anywhere back to here.
  std::optional<unsigned> FirstLabel;
  bool HasErrors = false;
  std::vector<const clang::Stmt *> Returns;
  llvm::DenseMap<const clang::Stmt *, Node> Nodes;
  llvm::DenseMap<const clang::VarDecl *, const clang::Stmt *> Declarations;
  llvm::DenseMap<const clang::VarDecl *, std::vector<const clang::Expr *>>
      References;
  mutable std::map<const clang::VarDecl *, std::vector<Change>> Changes;
};

/// For each write of a variable, what is assigned; null for any other change.
using GlobalWrites =
    std::map<const clang::VarDecl *, std::vector<const clang::Expr *>>;

/// The index of each host function, built when it is first needed.
class BodyIndexes {
public:
  const BodyIndex &of(const clang::FunctionDecl &Function);
  llvm::ArrayRef<const clang::Expr *> writesTo(const clang::VarDecl &Global);
  /// Whether only this file can name \p Global, and it only reads it.
  bool isNeverWritten(const clang::VarDecl &Global);
  /// Whether \p Function, or one that it calls, casts the const off a \p T.
  bool castsAwayConst(const clang::FunctionDecl &Function, clang::QualType T);
  /// The functions that have been looked into.
  auto functions() const { return llvm::make_first_range(Built); }

  /// A function, a part of its result, and its constant arguments.
  using TableRow =
      std::tuple<const clang::FunctionDecl *, MemberPath, std::string>;
  std::map<TableRow, Scalar> TableRows;
  /// How many helpers deep a reference is being followed at the moment.
  int HelperDepth = 0;

private:
  std::map<const clang::FunctionDecl *, BodyIndex> Built;
  std::optional<GlobalWrites> WrittenGlobals;
  std::map<const clang::FunctionDecl *, llvm::DenseSet<const clang::Type *>>
      Unconsted;
};

/// The step of a path from a std::vector to the number of its elements.
constexpr uint64_t VectorLength = UINT64_MAX;
/// The step from a container, a tensor or a smart pointer to its raw pointer.
constexpr uint64_t HeldPointer = UINT64_MAX - 1;

/// The object whose raw pointer \p Call gives, as v.data() does; or null.
const clang::Expr *holderOfPointer(const clang::CallExpr &Call);
/// The type that \p Cast makes writable, if it casts const away.
const clang::Type *unconstedBy(const clang::Stmt &Cast);
bool isInNamespace(const clang::Decl *D, llvm::StringRef Outermost);
bool isStdVector(const clang::CXXRecordDecl *Class);
/// The name of the std::vector method that \p Call calls, or nothing.
llvm::StringRef vectorMethod(const clang::CallExpr &Call);
/// The definition that \p Call is sure to run, if this file has it.
const clang::FunctionDecl *definitionCalledBy(const clang::CallExpr &Call);

} // namespace roofline

#endif
