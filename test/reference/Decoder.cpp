#include "Decoder.h"
#include "Emitter.h"
#include "Externals.h"
#include "Instances.h"
#include "Ptx.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace roofline::reference {
namespace {

std::optional<Opcode> integerOpcode(StringRef Name) {
  return StringSwitch<std::optional<Opcode>>(Name)
      .Case("add", Opcode::Add)
      .Case("sub", Opcode::Sub)
      .Case("mul", Opcode::Mul)
      .Case("udiv", Opcode::UDiv)
      .Case("sdiv", Opcode::SDiv)
      .Case("urem", Opcode::URem)
      .Case("srem", Opcode::SRem)
      .Case("shl", Opcode::Shl)
      .Case("lshr", Opcode::LShr)
      .Case("ashr", Opcode::AShr)
      .Case("and", Opcode::And)
      .Case("or", Opcode::Or)
      .Case("xor", Opcode::Xor)
      .Default(std::nullopt);
}

Opcode castOpcode(Instruction::CastOps Cast) {
  switch (Cast) {
  case Instruction::SExt:
    return Opcode::SignExtend;
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return Opcode::FloatToFloat;
  case Instruction::FPToSI:
    return Opcode::FloatToSigned;
  case Instruction::FPToUI:
    return Opcode::FloatToUnsigned;
  case Instruction::SIToFP:
    return Opcode::SignedToFloat;
  case Instruction::UIToFP:
    return Opcode::UnsignedToFloat;
  default:
    return Opcode::Truncate;
  }
}

void promoteScalarLocals(Function &F) {
  SmallVector<AllocaInst *> Locals;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && isAllocaPromotable(Local))
      Locals.push_back(Local);
  DominatorTree Dominators(F);
  PromoteMemToReg(Locals, Dominators);
}

/// Each visit returns whether the instruction is supported.
class Decoder : public InstVisitor<Decoder, bool>, Emitter {
public:
  Decoder(const DataLayout &Layout, Memory &Device)
      : Emitter(Layout, Device), Layout(Layout), Device(Device) {}

  Expected<Program> decodeKernel(Function &Kernel,
                                 ArrayRef<uint64_t> Arguments) {
    for (auto [Parameter, Value] : zip_equal(Kernel.args(), Arguments))
      Registers.preset(&Parameter, Value);
    if (Error Failure = decodeFunction(Kernel))
      return Failure;
    // A thread may change a struct parameter, so it gets a copy as in any call.
    size_t Entry = Operations.size();
    Instance = constant(0);
    for (auto [Parameter, Value] : zip_equal(Kernel.args(), Arguments))
      pass(Parameter, Registers.constant(Value));
    emitCall(Kernel);
    emit({.Code = Opcode::Exit});
    for (auto [Jump, Target] : PendingJumps)
      Operations[Jump].Immediate = BlockStarts.at(Target);
    return Program{std::move(Operations), Registers.takeRegisters(), Entry};
  }

  // InstVisitor finds these by name.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  bool visitInstruction(Instruction &) { return false; }
  bool visitPHINode(PHINode &) { return true; }
  bool visitFenceInst(FenceInst &) { return true; }
  bool visitFreezeInst(FreezeInst &I) { return forward(I, I.getOperand(0)); }

  bool visitUnaryOperator(UnaryOperator &I) {
    return callBuiltin(I, I.getOpcodeName(), I.operands());
  }

  bool visitBinaryOperator(BinaryOperator &I) {
    std::optional<Opcode> Code = integerOpcode(I.getOpcodeName());
    if (!Code)
      return callBuiltin(I, I.getOpcodeName(), I.operands());
    bool NoSignedWrap =
        isa<OverflowingBinaryOperator>(I) && I.hasNoSignedWrap();
    return perLane(I, {.Code = *Code, .NoSignedWrap = NoSignedWrap},
                   I.operands());
  }

  bool visitCmpInst(CmpInst &I) {
    return !isNarrowReal(I.getOperand(0)->getType()) &&
           perLane(I,
                   {.Code = I.isFPPredicate() ? Opcode::FCmp : Opcode::ICmp,
                    .Immediate = I.getPredicate()},
                   I.operands());
  }

  bool visitSelectInst(SelectInst &I) {
    return perLane(I, {.Code = Opcode::Select}, I.operands());
  }

  bool visitCastInst(CastInst &I) {
    if (!isa<BitCastInst>(I) &&
        (isNarrowReal(I.getSrcTy()) || isNarrowReal(I.getDestTy())))
      return false;
    auto To = Registers.lanesOf(I.getDestTy());
    return To.size() == laneCount(I.getSrcTy()) &&
           perLane(I,
                   {.Code = castOpcode(I.getOpcode()),
                    .Immediate = To.front().Bits},
                   I.operands());
  }

  bool visitBitCastInst(BitCastInst &I) {
    Value *From = I.getOperand(0);
    if (I.getType()->getPrimitiveSizeInBits() > 64)
      return visitCastInst(I);
    SmallVector<Register> Lanes;
    for (size_t Lane = 0; Lane < laneCount(From->getType()); ++Lane)
      Lanes.push_back(Registers[From] + Lane);
    Register Whole = packed(Lanes, bitsOf(From));
    for (size_t Lane = 0; Lane < laneCount(I.getType()); ++Lane)
      move(Registers[&I] + Lane, part(Whole, Lane, bitsOf(&I)));
    return true;
  }

  bool visitIntToPtrInst(IntToPtrInst &I) {
    if (I.getAddressSpace() != SharedAddressSpace)
      return visitCastInst(I);
    return perLane(I, {.Code = Opcode::SharedToGeneric}, I.operands());
  }

  bool visitExtractValueInst(ExtractValueInst &I) {
    Value *Whole = I.getAggregateOperand();
    move(Registers[&I],
         Registers[Whole] + firstLane(Whole->getType(), I.getIndices()),
         I.getType());
    return true;
  }

  bool visitInsertValueInst(InsertValueInst &I) {
    return insert(I, firstLane(I.getType(), I.getIndices()));
  }

  bool visitExtractElementInst(ExtractElementInst &I) {
    std::optional<Register> Lane =
        laneNamedBy(I.getIndexOperand(), I.getVectorOperandType());
    if (Lane)
      move(Registers[&I], Registers[I.getOperand(0)] + *Lane, I.getType());
    return Lane.has_value();
  }

  bool visitInsertElementInst(InsertElementInst &I) {
    std::optional<Register> Lane = laneNamedBy(I.getOperand(2), I.getType());
    return Lane && insert(I, *Lane);
  }

  bool visitShuffleVectorInst(ShuffleVectorInst &I) {
    unsigned Width = laneCount(I.getOperand(0)->getType());
    Register To = Registers[&I];
    for (int Chosen : I.getShuffleMask()) {
      unsigned From = std::max(Chosen, 0);
      move(To++, Registers[I.getOperand(From / Width)] + From % Width,
           I.getType()->getElementType());
    }
    return true;
  }

  bool visitAllocaInst(AllocaInst &I) {
    std::optional<TypeSize> Size = I.getAllocationSize(Layout);
    if (Size)
      Registers.preset(&I, Device.allocate(Space::Private, *Size));
    return Size.has_value();
  }

  bool visitGetElementPtrInst(GetElementPtrInst &I) {
    if (I.getType()->isVectorTy())
      return false;
    Register Result = Registers[&I], Base = Registers[I.getPointerOperand()];
    for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
      Value *Index = Step.getOperand();
      if (StructType *Struct = Step.getStructTypeOrNull()) {
        uint64_t Offset = Layout.getStructLayout(Struct)->getElementOffset(
            cast<ConstantInt>(Index)->getZExtValue());
        emit({.Code = Opcode::Add,
              .Result = Result,
              .A = Base,
              .B = Registers.constant(Offset)});
      } else {
        emit({.Code = Opcode::Index,
              .Bits = bitsOf(Index),
              .Result = Result,
              .A = Base,
              .B = Registers[Index],
              .Immediate = int64_t(Step.getSequentialElementStride(Layout))});
      }
      Base = Result;
    }
    return I.hasIndices() || forward(I, I.getPointerOperand());
  }

  bool visitLoadInst(LoadInst &I) {
    load(Registers[&I], I.getPointerOperand(), I.getType());
    requests(Direction::Read, Registers[I.getPointerOperand()],
             constant(sizeOf(&I)), I.getAlign());
    return true;
  }

  bool visitStoreInst(StoreInst &I) {
    Value *Stored = I.getValueOperand();
    store(I.getPointerOperand(), Registers[Stored], Stored->getType());
    requests(Direction::Write, Registers[I.getPointerOperand()],
             constant(sizeOf(Stored)), I.getAlign());
    return true;
  }

  bool visitAtomicRMWInst(AtomicRMWInst &I) {
    Register Old = Registers[&I], New = Registers[I.getValOperand()];
    load(Old, I.getPointerOperand(), I.getType());
    if (I.getOperation() != AtomicRMWInst::Xchg) {
      StringRef Name = AtomicRMWInst::getOperationName(I.getOperation());
      std::optional<Opcode> Code = integerOpcode(Name);
      const Builtin *Function = findBuiltin(Name);
      if ((!Code && !Function) || I.getType()->isVectorTy() ||
          isNarrowReal(I.getType()))
        return false;
      Register Operand = std::exchange(New, Registers.temporary());
      evaluate({.Code = Code.value_or(Opcode::Evaluate),
                .Bits = bitsOf(&I),
                .Result = New,
                .A = Old,
                .B = Operand,
                .Function = Function});
    }
    store(I.getPointerOperand(), New, I.getType());
    request(Direction::Write, Registers[I.getPointerOperand()], sizeOf(&I));
    return true;
  }

  /// A failed exchange writes the old value back: an atomic is always a write.
  bool visitAtomicCmpXchgInst(AtomicCmpXchgInst &I) {
    Value *Wanted = I.getCompareOperand();
    Register Old = Registers[&I], Matched = Old + 1,
             New = Registers.temporary();
    load(Old, I.getPointerOperand(), Wanted->getType());
    emit({.Code = Opcode::ICmp,
          .Bits = bitsOf(Wanted),
          .Result = Matched,
          .A = Old,
          .B = Registers[Wanted],
          .Immediate = CmpInst::ICMP_EQ});
    emit({.Code = Opcode::Select,
          .Result = New,
          .A = Matched,
          .B = Registers[I.getNewValOperand()],
          .C = Old});
    store(I.getPointerOperand(), New, Wanted->getType());
    request(Direction::Write, Registers[I.getPointerOperand()], sizeOf(Wanted));
    return true;
  }

  bool visitMemIntrinsic(MemIntrinsic &I) {
    emit({.Code = isa<MemTransferInst>(I) ? Opcode::Copy : Opcode::Fill,
          .A = Registers[I.getArgOperand(0)],
          .B = Registers[I.getArgOperand(1)],
          .C = Registers[I.getLength()]});
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      requests(Direction::Read, Registers[Copy->getRawSource()],
               Registers[I.getLength()], Copy->getSourceAlign().valueOrOne());
    requests(Direction::Write, Registers[I.getRawDest()],
             Registers[I.getLength()], I.getDestAlign().valueOrOne());
    return true;
  }

  bool visitCallInst(CallInst &I) {
    if (I.isInlineAsm())
      return decodeInlinePtx(*this, I);
    Function *Callee = I.getCalledFunction();
    if (!Callee)
      return false;
    if (Callee->isDeclaration())
      return decodeExternalCall(*this, I, Callee->getName());
    for (Argument &Parameter : Callee->args())
      pass(Parameter, Registers[I.getArgOperand(Parameter.getArgNo())]);
    emitCall(*Callee);
    move(Registers[&I], Frames.at(Callee).Returned, I.getType());
    return true;
  }

  bool visitReturnInst(ReturnInst &I) {
    const Frame &Own = Frames.at(I.getFunction());
    if (Value *Returned = I.getReturnValue())
      move(Own.Returned, Registers[Returned], Returned->getType());
    emit({.Code = Opcode::Return, .A = Own.ReturnAddress});
    return true;
  }

  bool visitBranchInst(BranchInst &I) {
    if (I.isConditional())
      takeEdgeIfEqual(I.getCondition(), Registers.constant(0),
                      I.getSuccessor(1));
    takeEdge(I.getSuccessor(0));
    return true;
  }

  bool visitSwitchInst(SwitchInst &I) {
    for (auto Case : I.cases())
      takeEdgeIfEqual(I.getCondition(), Registers[Case.getCaseValue()],
                      Case.getCaseSuccessor());
    takeEdge(I.getDefaultDest());
    return true;
  }

  bool visitUnreachableInst(UnreachableInst &) {
    emit({.Code = Opcode::Trap});
    return true;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  struct Frame {
    Register ReturnAddress, Instance, Returned;
    std::optional<size_t> Entry;
  };

  Error decodeFunction(Function &F) {
    promoteScalarLocals(F);
    Frames[&F] = {Registers.temporary(), Registers.temporary(),
                  Registers.temporary(laneCount(F.getReturnType())),
                  std::nullopt};
    if (Error Failure = decodeCallees(F))
      return Failure;
    Frames[&F].Entry = Operations.size();
    Loops.emplace(static_cast<Emitter &>(*this), F, Frames[&F].Instance);
    for (BasicBlock &Block : F) {
      Instance = Loops->in(&Block);
      BlockStarts[&Block] = Operations.size();
      for (Instruction &I : Block) {
        Current = &I;
        if (!visit(I) || !Registers.allSupported())
          return errorAt(I, "not supported");
      }
    }
    return Error::success();
  }

  Error decodeCallees(Function &Caller) {
    for (Instruction &I : instructions(Caller)) {
      auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration())
        continue;
      if (!Frames.contains(Callee))
        if (Error Failure = decodeFunction(*Callee))
          return Failure;
      if (!Frames.at(Callee).Entry)
        return errorAt(I, "recursion is not supported");
    }
    return Error::success();
  }

  uint64_t sizeOf(const Value *V) const {
    return Layout.getTypeStoreSize(V->getType());
  }

  void pass(Argument &Parameter, Register Value) {
    if (!Parameter.hasByValAttr())
      return move(Registers[&Parameter], Value, Parameter.getType());
    uint64_t Size = Layout.getTypeAllocSize(Parameter.getParamByValType());
    Register Copy = Registers.constant(Device.allocate(Space::Private, Size));
    emit({.Code = Opcode::Copy,
          .A = Copy,
          .B = Value,
          .C = Registers.constant(Size)});
    requests(Direction::Read, Value, constant(Size),
             Parameter.getParamAlign().valueOrOne());
    move(Registers[&Parameter], Copy, Parameter.getType());
  }

  void emitCall(const Function &Callee) {
    const Frame &Called = Frames.at(&Callee);
    emit({.Code = Opcode::DeriveInstance,
          .Result = Called.Instance,
          .A = Instance,
          .Immediate = int64_t(Operations.size())});
    emit({.Code = Opcode::Call,
          .Result = Called.ReturnAddress,
          .Immediate = int64_t(*Called.Entry)});
  }

  void takeEdge(BasicBlock *Target) {
    // One phi may read another, so all are read before any is written.
    SmallVector<std::pair<PHINode *, Register>> Staged;
    for (PHINode &Phi : Target->phis()) {
      Value *Incoming = Phi.getIncomingValueForBlock(Current->getParent());
      Register From = Registers[Incoming];
      if (isa<PHINode>(Incoming)) {
        Register Saved = Registers.temporary(laneCount(Phi.getType()));
        move(Saved, std::exchange(From, Saved), Phi.getType());
      }
      Staged.emplace_back(&Phi, From);
    }
    for (auto [Phi, From] : Staged)
      move(Registers[Phi], From, Phi->getType());
    Loops->takeEdge(Current->getParent(), Target);
    PendingJumps.emplace_back(emit({.Code = Opcode::Jump}), Target);
  }

  void takeEdgeIfEqual(Value *Tested, Register Wanted, BasicBlock *Target) {
    ifEqual(Registers[Tested], Wanted, [&] { takeEdge(Target); });
  }

  bool insert(Instruction &I, Register Lane) {
    forward(I, I.getOperand(0));
    Value *Part = I.getOperand(1);
    move(Registers[&I] + Lane, Registers[Part], Part->getType());
    return true;
  }

  Register firstLane(Type *Whole, ArrayRef<unsigned> Path) {
    Register Lane = 0;
    for (unsigned Index : Path) {
      for (unsigned Before = 0; Before < Index; ++Before)
        Lane += laneCount(ExtractValueInst::getIndexedType(Whole, Before));
      Whole = ExtractValueInst::getIndexedType(Whole, Index);
    }
    return Lane;
  }

  std::optional<Register> laneNamedBy(Value *Index, Type *Vector) {
    auto *Known = dyn_cast<ConstantInt>(Index);
    if (!Known || Known->uge(laneCount(Vector)))
      return std::nullopt;
    return Known->getZExtValue();
  }

  const DataLayout &Layout;
  Memory &Device;
  /// A frame without an entry belongs to a function still being decoded.
  DenseMap<const Function *, Frame> Frames;
  std::optional<LoopInstances> Loops;
  DenseMap<const BasicBlock *, size_t> BlockStarts;
  std::vector<std::pair<size_t, const BasicBlock *>> PendingJumps;
};

} // namespace

Expected<Program> decode(Function &Kernel, ArrayRef<uint64_t> Arguments,
                         Memory &Device) {
  return Decoder(Kernel.getDataLayout(), Device)
      .decodeKernel(Kernel, Arguments);
}

Error errorAt(const Instruction &Where, const Twine &Problem) {
  std::string Text;
  raw_string_ostream(Text) << Where;
  std::string Line;
  if (const DebugLoc &Location = Where.getDebugLoc())
    Line = "line " + std::to_string(Location.getLine()) + ": ";
  return createStringError(Line + Problem + ": " + StringRef(Text).trim());
}

} // namespace roofline::reference
