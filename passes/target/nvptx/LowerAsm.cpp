#include "passes/target/nvptx/Nvptx.h"

#include "passes/target/nvptx/Opcodes.h"
#include "passes/target/nvptx/Registers.h"
#include "support/Rank.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace roofline {

std::string textWithConstants(const CallBase &Asm) {
  std::string Text = operationOf(Asm).str();
  unsigned Argument = 0;
  for (auto [Index, Constraint] :
       enumerate(cast<InlineAsm>(Asm.getCalledOperand())->ParseConstraints())) {
    const Value *Operand =
        Constraint.hasArg() ? Asm.getArgOperand(Argument++) : nullptr;
    const auto *Number = is_contained(Constraint.Codes, "n")
                             ? dyn_cast_or_null<ConstantInt>(Operand)
                             : nullptr;
    StringRef String;
    if (!Number && (!Operand || !is_contained(Constraint.Codes, "X") ||
                    !getConstantStringInfo(Operand, String)))
      continue;
    std::string Name = "$" + utostr(Index),
                Inserted =
                    Number ? itostr(Number->getSExtValue()) : String.str();
    for (size_t At = 0; (At = Text.find(Name, At)) != std::string::npos; ++At) {
      bool IsInWord =
          At > 0 && (isAlpha(Text[At - 1]) || Text[At - 1] == '.' ||
                     StringRef(Text).take_front(At).ends_with("::"));
      if (!isDigit(Text[At + Name.size()]) && (!Number || IsInWord))
        Text.replace(At, Name.size(), Inserted);
    }
  }
  return Text;
}

namespace {

constexpr MetricSet GlobalBytes{(1 << RequestedBytes) | (1 << UniqueBytes)};

class AsmLowering {
public:
  AsmLowering(CallBase &Asm, const MadeMaps &Made)
      : Asm(Asm), Made(Made), B(&Asm), Registers(Asm, B) {}

  void run() {
    std::vector<PtxStatement> Statements = parsePtx(textWithConstants(Asm));
    bool Jumps = any_of(Statements, [](const PtxStatement &S) {
      return effectOf(S.Op) == Effect::Jump;
    });
    // From here on, a statement may run any number of times.
    bool IsInDoubt = false, WorksInDoubt = false;
    for (const PtxStatement &S : Statements) {
      Effect What = effectOf(S.Op);
      IsInDoubt |= Jumps && (S.HasLabel || What == Effect::Jump);
      if (What != Effect::None)
        WorksInDoubt |= markGuarded(S, What) && IsInDoubt;
      else if (S.Op.has("expect_tx"))
        markGuarded(S, What);
      Registers.execute(S);
      if (IsInDoubt)
        Registers.forgetResult(S);
    }
    Registers.replaceOutputs();
    if (WorksInDoubt || Leaves)
      B.caveat(Assumption::Unseen,
               "inline PTX branches, and each of its instructions is counted "
               "once",
               AllMetrics);
  }

private:
  /// Whether it has any work.
  bool markGuarded(const PtxStatement &S, Effect What) {
    if (What == Effect::Jump) {
      // A loop that only waits adds nothing; a jump out of the statement can
      // skip or repeat anything.
      Leaves |= !S.NamesLabel;
      return false;
    }
    Value *Guard = Registers.predicate(S);
    if (Guard)
      B.SetInsertPoint(SplitBlockAndInsertIfThen(Guard, &Asm, false));
    B.SetCurrentDebugLocation(Asm.getDebugLoc());
    Instruction *Before = B.GetInsertPoint()->getPrevNode();
    if (!mark(S, What))
      markNotUnderstood(B, S.Op);
    bool Works = B.GetInsertPoint()->getPrevNode() != Before;
    B.SetInsertPoint(&Asm);
    return Works;
  }

  bool mark(const PtxStatement &S, Effect What) {
    SmallVector<Memory> Spaces = spacesOf(S.Op);
    Memory Space = Spaces.empty() ? Memory::Generic : Spaces[0];
    switch (What) {
    case Effect::None:
      if (!S.Operands.empty())
        B.announce(Registers.integer(S.Operands.back(), 32));
      return true;
    case Effect::TwoFlops:
      return markFused(S);
    case Effect::OneFlop:
    case Effect::MathFunction:
      markArithmetic(B, S.Op, What, S.Op.type());
      return true;
    case Effect::MatrixProduct:
      if (S.Op.has("wgmma"))
        markWarpgroupOperands(B, S);
      return markMatrixProduct(B, S.Op);
    case Effect::DescribedProduct:
      return markDescribedProduct(B, S, Registers);
    case Effect::TensorMemoryCopy:
      return markTensorMemoryCopy(B, S.Op);
    case Effect::MatrixFragment:
      return markMatrixFragment(B, S.Op, Space, address(S),
                                S.Operands.size() == 3
                                    ? Registers.integer(S.Operands[2], 32)
                                    : nullptr);
    case Effect::SharedMatrix:
      markSharedMatrix(B, S.Op, address(S));
      return true;
    case Effect::Load:
    case Effect::Store:
    case Effect::Atomic:
      return markAccess(S, What, Space);
    case Effect::AsyncCopy:
      return markAsyncCopy(S);
    case Effect::BulkCopy:
      return markBulkCopy(B, S, Registers);
    case Effect::TensorCopy:
      return markTensorCopy(B, S, Registers, Made);
    case Effect::Texture:
    case Effect::Surface:
      return markImage(S, What);
    case Effect::Exit:
      B.CreateIntrinsic(Intrinsic::nvvm_exit, ArrayRef<Type *>(),
                        ArrayRef<Value *>());
      return true;
    case Effect::Jump:
    case Effect::NotUnderstood:
      return false;
    }
    return false;
  }

  static StringRef bracketed(const PtxStatement &S, size_t Index = 0) {
    for (StringRef Operand : S.Operands)
      if (Operand.starts_with("[") && Index-- == 0)
        return Operand;
    return "";
  }

  Value *address(const PtxStatement &S, size_t Index = 0) {
    return Registers.address(bracketed(S, Index));
  }

  /// Before sm_90, bf16 has no add or multiply, and the toolkit's headers fuse
  /// with 1, -1 or -0 instead.
  bool markFused(const PtxStatement &S) {
    auto IsNeutral = [&](StringRef Operand) {
      auto *Literal = dyn_cast_or_null<ConstantInt>(Registers.known(Operand));
      return Literal && Literal->getBitWidth() <= 32 &&
             is_contained({0x3f80U, 0xbf80U, 0x8000U},
                          Literal->getZExtValue() & 0xffffU);
    };
    StringRef Type = S.Op.type();
    if (Type.starts_with("bf16") && any_of(S.Operands, IsNeutral)) {
      int64_t Lanes = typeBits(Type) / 16;
      B.flops(Bf16, Lanes, 2 * Lanes);
    } else {
      markArithmetic(B, S.Op, Effect::TwoFlops, Type);
    }
    return true;
  }

  bool markAccess(const PtxStatement &S, Effect What, Memory Space) {
    uint64_t Bytes = typeBits(S.Op.type()) * S.Op.repeat('v') / 8;
    if (Bytes == 0 || S.Op.has("bulk"))
      return false;
    Value *Address = address(S);
    if (What != Effect::Store)
      B.access(Space, Address, Bytes, false,
               What == Effect::Atomic ? Transfer::AtomicRead : Transfer::Whole);
    if (What != Effect::Load)
      B.access(Space, Address, Bytes, true);
    if (What == Effect::Atomic && S.Op.has("add"))
      markArithmetic(B, S.Op, Effect::OneFlop, S.Op.type());
    return true;
  }

  bool markAsyncCopy(const PtxStatement &S) {
    if (S.Operands.size() < 3)
      return false;
    Value *Size = Registers.integer(S.Operands[2], 32), *Read = Size;
    // An optional operand gives the bytes to read, or says to read none.
    if (S.Operands.size() > (S.Op.str().contains("cache_hint") ? 4 : 3)) {
      Value *Given = Registers.known(S.Operands[3]);
      Read = Given && Given->getType()->isIntegerTy(1)
                 ? B.CreateSelect(Given, B.getInt32(0), Size)
                 : Registers.integer(S.Operands[3], 32);
    }
    B.access(Memory::Global, address(S, 1), Read, false);
    B.access(Memory::Shared, address(S, 0), Size, true);
    return true;
  }

  /// The layout is opaque, so a texel's address is the handle plus data that
  /// depend on the coordinates.
  bool markImage(const PtxStatement &S, Effect What) {
    SmallVector<Value *> Inputs;
    for (StringRef Word : operandWords(bracketed(S)))
      if (Value *V = Registers.known(Word))
        Inputs.push_back(V);
    if (Inputs.empty() || S.Op.types().empty())
      return false;
    uint64_t Bytes = typeBits(S.Op.types().front()) / 8;
    if (What == Effect::Surface) {
      Bytes *= S.Op.repeat('v');
    } else {
      Bytes *= std::max<uint64_t>(1, Asm.getNumUses());
      B.caveat(Assumption::Convention,
               "a texture's format is not known; each fetch is taken to read "
               "the components that are used, unfiltered",
               GlobalBytes);
    }
    Value *Address =
        B.CreateAdd(Registers.integer(operandWords(bracketed(S)).front(), 64),
                    B.data(B.getInt64Ty(), Inputs));
    if (!S.Op.has("sust"))
      B.access(Memory::Global, Address, Bytes, false);
    if (S.Op.has("sust") || S.Op.has("sured"))
      B.access(Memory::Global, Address, Bytes, true);
    return true;
  }

  CallBase &Asm;
  const MadeMaps &Made;
  MarkerBuilder B;
  PtxRegisters Registers;
  bool Leaves = false;
};

} // namespace

void doubtPort(Instruction &At) {
  MarkerBuilder(&At).caveat(Assumption::Convention,
                            "this is written for warps of 32 lanes, and a port "
                            "to waves of 64 may do other work",
                            AllMetrics);
}

void NvptxTarget::lower(Function &Kernel) const {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Kernel)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (Call && (Call->isInlineAsm() ||
                 Call->getCalledOperand()->getName().starts_with(NvvmPrefix)))
      Calls.push_back(Call);
  }
  MadeMaps Made(Kernel);
  // Once an address is mapped, it no longer shows that it is another block's.
  rankBy(Calls, [](const CallBase *Call) {
    return operationOf(*Call).contains("isspacep");
  });
  for (CallBase *Call : Calls) {
    if (isPorted() &&
        any_of(
            std::array{"shfl", "vote", "match.", "redux", "laneid", "lanemask",
                       "activemask", "warpsize"},
            [&](StringRef Part) { return operationOf(*Call).contains(Part); }))
      doubtPort(*Call);
    setLowered(*Call);
    if (Call->isInlineAsm())
      AsmLowering(*Call, Made).run();
    else
      lowerIntrinsic(*Call);
  }

  // A thread that exits is done, as if it had returned.
  for (BasicBlock &Block : Kernel) {
    auto Exit = find_if(Block, [](Instruction &I) {
      auto *Call = dyn_cast<CallBase>(&I);
      return Call && Call->getIntrinsicID() == Intrinsic::nvvm_exit;
    });
    if (Exit != Block.end())
      changeToUnreachable(&*Exit);
  }
}

} // namespace roofline
