// Gives the operands of one piece of inline PTX their registers.
#ifndef ROOFLINE_TEST_REFERENCE_PTXOPERANDS_H
#define ROOFLINE_TEST_REFERENCE_PTXOPERANDS_H

#include "Emitter.h"
#include "PtxTypes.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Instructions.h"

namespace roofline::reference {

/// What cannot be understood clears allUnderstood(), so that callers need not
/// check each step.
class PtxOperands {
public:
  PtxOperands(Emitter &Out, llvm::CallInst &Call);

  void openScope() { Scopes.emplace_back(); }
  bool closeScope();
  /// Takes "a", or "a<3>" for a0 to a2.
  void declare(llvm::StringRef Name, bool IsPredicate);
  bool isPredicate(llvm::StringRef Name);

  Register read(llvm::StringRef Text, PtxType Type);
  /// Literal is the number written in the text, if Value is one.
  void write(llvm::StringRef Text, Register Value,
             std::optional<uint64_t> Literal = std::nullopt);
  /// The number that the text itself gives, directly or through a mov.
  std::optional<uint64_t> literal(llvm::StringRef Text, PtxType Type);
  /// Takes "[a+4]". Shared memory has addresses of 32 bits.
  Register address(llvm::StringRef Text, bool IsShared);
  /// The members of "{a, b}", or a lone operand.
  static llvm::SmallVector<llvm::StringRef> elements(llvm::StringRef Text);

  bool allUnderstood() const { return AllUnderstood; }

private:
  struct Variable {
    Register Holder = Discarded;
    bool IsPredicate = false;
    unsigned Bits = 64;
    std::optional<uint64_t> Literal = std::nullopt;
  };
  Variable *find(llvm::StringRef Name);

  Emitter &Out;
  /// The outermost holds $0, $1 and so on.
  std::vector<llvm::StringMap<Variable>> Scopes{1};
  bool AllUnderstood = true;
};

} // namespace roofline::reference

#endif
