#include "passes/ir/Markers.h"

#include "passes/ir/MathLibrary.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace roofline {

constexpr StringRef Prefix = "roofline.", MessageAttribute = "roofline-message",
                    LoweredAttribute = "roofline-lowered";

CallInst *MarkerBuilder::mark(const Twine &Name, Type *Result,
                              ArrayRef<Value *> Operands) {
  Module &M = *GetInsertBlock()->getModule();
  return CreateCall(M.getOrInsertFunction((Prefix + Name).str(),
                                          FunctionType::get(Result, true)),
                    Operands);
}

void MarkerBuilder::flops(Precision Of, int64_t Flops, int64_t MachineFlops,
                          bool AccumulatesInFp16) {
  mark("flops", getVoidTy(),
       {getInt64(Of), getInt64(Flops), getInt64(MachineFlops),
        getInt64(AccumulatesInFp16 ? MachineFlops : 0)});
}

void MarkerBuilder::instructions(int64_t Arithmetic, int64_t Overhead,
                                 int64_t Special) {
  mark("instructions", getVoidTy(),
       {getInt64(Arithmetic), getInt64(Overhead), getInt64(Special)});
}

void MarkerBuilder::math(StringRef Name, bool IsDouble, bool Fast) {
  BlockWork Cost;
  addMathCost(Arch, Name, IsDouble ? Fp64 : Fp32, Fast, 1, Cost);
  for (Precision P : {Fp32, Fp64})
    flops(P, Cost.Flops[P], Cost.MachineFlops[P]);
  // The marker of its FLOPs is already one instruction.
  instructions(std::max<int64_t>(Cost.MathArithmetic - 1, 0), Cost.MathOverhead,
               Cost.SpecialFunctions);
}

void MarkerBuilder::access(Memory Space, Value *Address, Value *Bytes,
                           bool IsWrite, Transfer How) {
  PointerType *Pointer = getPtrTy(Arch.addressSpaceOf(Space));
  if (!Address)
    Address =
        data(getInt64Ty(), {specialRegister({SpecialRegister::ThreadIndex}),
                            specialRegister({SpecialRegister::BlockIndex})});
  Address = Address->getType()->isPointerTy()
                ? CreateAddrSpaceCast(Address, Pointer)
                : CreateIntToPtr(Address, Pointer);
  mark(IsWrite ? "write" : "read", getVoidTy(),
       {Address, Bytes, getInt64(static_cast<uint64_t>(How))});
}

void MarkerBuilder::caveat(Assumption::Kind Why, const Twine &Message,
                           MetricSet Affects) {
  mark("caveat", getVoidTy(), {getInt64(Why), getInt64(Affects.to_ullong())})
      ->addFnAttr(
          Attribute::get(getContext(), MessageAttribute, Message.str()));
}

Value *MarkerBuilder::data(Type *Of, ArrayRef<Value *> Inputs) {
  std::string Name = "data.";
  raw_string_ostream(Name) << *Of;
  return mark(Name, Of, Inputs);
}

Value *MarkerBuilder::specialRegister(SpecialRegister Register) {
  CallInst *Read = Arch.readRegister(*this, Register);
  setLowered(*Read);
  return Read;
}

CallInst *annotate(Value *Integer, Instruction *Before) {
  IRBuilder<> B(Before);
  Value *Nothing = Constant::getNullValue(B.getPtrTy());
  return B.CreateIntrinsic(Intrinsic::annotation,
                           {Integer->getType(), B.getPtrTy()},
                           {Integer, Nothing, Nothing, B.getInt32(0)});
}

static StringRef markerName(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return Name.consume_front(Prefix) ? Name : "";
}

bool isMarker(const Value &V) { return !markerName(V).empty(); }
bool isDataMarker(const Value &V) { return markerName(V).starts_with("data."); }

bool readMarker(const CallBase &Call, BlockWork &Into) {
  StringRef Name = markerName(Call);
  auto Number = [&](unsigned Index) {
    return cast<ConstantInt>(Call.getArgOperand(Index))->getSExtValue();
  };
  if (Name == "flops") {
    Into.Flops[Number(0)] += Number(1);
    Into.MachineFlops[Number(0)] += Number(2);
    Into.Fp16Accumulated[Number(0)] += Number(3);
  } else if (Name == "instructions") {
    Into.MathArithmetic += Number(0);
    Into.MathOverhead += Number(1);
    Into.SpecialFunctions += Number(2);
  } else if (Name == "read" || Name == "write") {
    const Value *Pointer = Call.getArgOperand(0);
    Into.Accesses.push_back({&Call, Pointer, Call.getArgOperand(1),
                             Name == "write",
                             Target::of(Call).memoryOf(*Pointer),
                             static_cast<Transfer>(Number(2))});
  } else if (Name == "caveat") {
    Into.Caveats.push_back(
        {&Call, static_cast<Assumption::Kind>(Number(0)),
         Call.getFnAttr(MessageAttribute).getValueAsString().str(),
         MetricSet(Number(1))});
  }
  return !Name.empty();
}

void setLowered(CallBase &Call) {
  Call.addFnAttr(Attribute::get(Call.getContext(), LoweredAttribute));
}

bool isLowered(const CallBase &Call) {
  return Call.hasFnAttr(LoweredAttribute);
}

} // namespace roofline
