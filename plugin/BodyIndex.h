#ifndef ROOFLINE_PLUGIN_BODYINDEX_H
#define ROOFLINE_PLUGIN_BODYINDEX_H

#include "plugin/Inputs.h"

#include "llvm/ADT/DenseMap.h"

namespace clang {
class ASTContext;
class Expr;
class Stmt;
class ValueDecl;
} // namespace clang

namespace roofline {

/// Where the variables of one host function are changed.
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
  };

  /// What a part of a variable holds at some point.
  struct Definition {
    /// The last change that is sure to have run; null for the initialiser.
    const Change *Last = nullptr;
    /// Another that may have run since.
    const Change *Possible = nullptr;
  };

  BodyIndex(const clang::Stmt *Body, const clang::ASTContext &Ast);

  Definition definition(const clang::ValueDecl &Variable,
                        const MemberPath &Path, const clang::Stmt &At) const;
  /// Whether an enclosing `if` with a constant condition rules \p At out.
  bool isDead(const clang::Stmt &At) const;

private:
  struct Node {
    const clang::Stmt *Parent;
    /// In order of traversal, on the way in and on the way out.
    unsigned Enter, Leave;
  };

  void index(const clang::Stmt &S, const clang::Stmt *Parent);
  std::optional<Change> changeThrough(const clang::Expr &Reference) const;
  bool isOnlyRead(const clang::Expr &Pointer) const;
  const clang::Stmt *parent(const clang::Stmt &S) const;
  bool encloses(const clang::Stmt &Outer, const clang::Stmt &Inner) const;
  bool dominates(const clang::Stmt &Earlier, const clang::Stmt &Later) const;
  bool comesRound(const clang::Stmt &Later, const clang::Stmt &At,
                  const clang::Stmt *Since) const;

  const clang::ASTContext &Ast;
  unsigned Clock = 0;
  /// A goto can lead from anywhere back to here.
  std::optional<unsigned> FirstLabel;
  llvm::DenseMap<const clang::Stmt *, Node> Nodes;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<Change>> Changes;
  llvm::DenseMap<const clang::ValueDecl *, const clang::Stmt *> Declarations;
  std::vector<const clang::Expr *> References;
};

} // namespace roofline

#endif
