#ifndef ROOFLINE_PLUGIN_HOSTSCOPE_H
#define ROOFLINE_PLUGIN_HOSTSCOPE_H

#include "plugin/BodyIndex.h"

#include <deque>

namespace clang {
class BinaryOperator;
class CallExpr;
class CastExpr;
class ConditionalOperator;
class CXXConstructExpr;
class FunctionDecl;
class InitListExpr;
} // namespace clang

namespace roofline {

/// The index of each host function, built when it is first needed.
class BodyIndexes {
public:
  const BodyIndex &of(const clang::FunctionDecl &Function);

private:
  std::map<const clang::FunctionDecl *, BodyIndex> Built;
};

/// One call of a host function, in which expressions become size trees.
class HostScope {
public:
  /// \p Arguments belong to \p Caller; with no caller, parameters are unknown.
  HostScope(BodyIndexes &Indexes, const clang::FunctionDecl &Function,
            HostScope *Caller = nullptr,
            llvm::ArrayRef<const clang::Expr *> Arguments = {});

  /// The scalar at \p Path in \p E. Variables are read at \p At if it is given.
  Size size(const clang::Expr &E, const MemberPath &Path = {},
            const clang::Stmt *At = nullptr);
  /// Looks through casts and through variables that certainly hold something.
  std::pair<const clang::Expr *, HostScope *> origin(const clang::Expr &E);

private:
  struct Source {
    const clang::Expr *Value = nullptr;
    HostScope *Scope = nullptr;
    /// How much of the path the value already stands for.
    size_t Consumed = 0;
  };

  Size build(const clang::Expr &E, const MemberPath &Path,
             const clang::Stmt *At);
  Source source(const clang::VarDecl &Variable, const BodyIndex::Change *Last);
  Size variable(const clang::VarDecl &Variable, const MemberPath &Path,
                const clang::Stmt &At);
  Size conversion(const clang::CastExpr &Cast, const MemberPath &Path,
                  const clang::Stmt *At);
  Size binary(const clang::BinaryOperator &Operator);
  Size choice(const clang::ConditionalOperator &Choice, const MemberPath &Path);
  Size element(const clang::InitListExpr &List, const MemberPath &Path);
  Size construction(const clang::CXXConstructExpr &New, const MemberPath &Path);
  Size call(const clang::CallExpr &Call, const MemberPath &Path);
  Size typed(SizeExpr::Kind Op, std::vector<Size> Operands,
             const clang::Expr &E);
  HostScope *enter(const clang::FunctionDecl &Callee,
                   llvm::ArrayRef<const clang::Expr *> With);

  BodyIndexes &Indexes;
  const clang::FunctionDecl &Function;
  HostScope *Caller;
  std::vector<const clang::Expr *> Arguments;
  /// Calls that may still be followed from here.
  std::shared_ptr<int> CallsLeft;
  std::vector<std::unique_ptr<HostScope>> Callees;
  std::map<std::tuple<const void *, MemberPath, const void *, const void *>,
           Size>
      Known;
};

} // namespace roofline

#endif
