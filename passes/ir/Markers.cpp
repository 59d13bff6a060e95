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

void MarkerBuilder::unmaskedProduct(Precision Of, int64_t Flops) {
  mark("unmasked", getVoidTy(), {getInt64(Of), getInt64(Flops)});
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

void MarkerBuilder::products(Precision Of, Value *MachineFlops, bool IsSparse) {
  if (auto *Fixed = dyn_cast<ConstantInt>(MachineFlops))
    flops(Of, Fixed->getSExtValue() * (IsSparse ? 2 : 1),
          Fixed->getSExtValue());
  else
    mark("products", getVoidTy(),
         {getInt64(Of), getInt64(IsSparse), MachineFlops});
}

Value *MarkerBuilder::pointerTo(Memory Space, Value *Address) {
  PointerType *Pointer = getPtrTy(Arch.addressSpaceOf(Space));
  if (!Address)
    Address =
        data(getInt64Ty(), {specialRegister({SpecialRegister::ThreadIndex}),
                            specialRegister({SpecialRegister::BlockIndex})});
  return Address->getType()->isPointerTy()
             ? CreateAddrSpaceCast(Address, Pointer)
             : CreateIntToPtr(Address, Pointer);
}

void MarkerBuilder::access(Memory Space, Value *Address, Value *Bytes,
                           bool IsWrite, Transfer How) {
  mark(
      IsWrite ? "write" : "read", getVoidTy(),
      {pointerTo(Space, Address), Bytes, getInt64(static_cast<uint64_t>(How))});
}

/// The operands of a tile's marker.
enum TileOperand : uint8_t {
  TileKind,
  TileIsPlain,
  TileMap,
  TileInShared,
  TileReceivers,
  TileRank,
  TileCoordinates
};

void MarkerBuilder::tile(const TileCopy &Copy, Value *InShared) {
  SmallVector<Value *> Operands{getInt64(Copy.Does),
                                getInt64(Copy.IsPlainBox),
                                pointerTo(Memory::Generic, Copy.Map),
                                pointerTo(Memory::Shared, InShared),
                                Copy.Receivers,
                                getInt64(Copy.Coordinates.size())};
  append_range(Operands, Copy.Coordinates);
  append_range(Operands, Copy.Fields);
  mark("tile", getVoidTy(), Operands);
}

void MarkerBuilder::announce(Value *Bytes) {
  mark("announce", getVoidTy(), Bytes);
}

Value *MarkerBuilder::barrierTest() {
  return mark("barrier.test", getInt1Ty(), {});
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

bool isBarrierTest(const Value &V) { return markerName(V) == "barrier.test"; }

std::optional<TileCopy> tileCopyAt(const Instruction &I) {
  if (markerName(I) != "tile")
    return std::nullopt;
  auto Number = [&](unsigned Index) {
    return cast<ConstantInt>(I.getOperand(Index))->getZExtValue();
  };
  TileCopy Copy{static_cast<TileCopy::Kind>(Number(TileKind)),
                I.getOperand(TileMap), I.getOperand(TileReceivers)};
  for (Value *Each : drop_begin(cast<CallBase>(I).args(), TileCoordinates))
    if (Copy.Coordinates.size() < Number(TileRank))
      Copy.Coordinates.push_back(Each);
    else
      Copy.Fields.push_back(Each);
  Copy.IsPlainBox = Number(TileIsPlain) != 0;
  return Copy;
}

/// Its global accesses have the map for a pointer. All have the receivers for
/// a length, since the true one comes with the launch.
static void addTileAccesses(const CallBase &Call, const TileCopy &Copy,
                            BlockWork &Into) {
  auto Add = [&](Memory Space, bool IsWrite, Transfer How) {
    Into.Accesses.push_back(
        {&Call,
         Space == Memory::Shared ? Call.getOperand(TileInShared) : Copy.Map,
         Copy.Receivers, IsWrite, Space, How});
  };
  if (Copy.Does != TileCopy::Store)
    Add(Memory::Global, false,
        Copy.Does == TileCopy::Load ? Transfer::Bulk : Transfer::InL2);
  if (Copy.Does != TileCopy::Prefetch)
    Add(Memory::Shared, !Copy.writesTensor(), Transfer::Bulk);
  if (Copy.writesTensor())
    Add(Memory::Global, true, Transfer::Bulk);
}

bool readMarker(const CallBase &Call, BlockWork &Into) {
  StringRef Name = markerName(Call);
  auto Number = [&](unsigned Index) {
    return cast<ConstantInt>(Call.getArgOperand(Index))->getSExtValue();
  };
  if (Name == "flops") {
    Into.Flops[Number(0)] += Number(1);
    Into.MachineFlops[Number(0)] += Number(2);
    Into.Fp16Accumulated[Number(0)] += Number(3);
  } else if (Name == "unmasked") {
    Into.Flops[Number(0)] += Number(1);
    Into.MachineFlops[Number(0)] += Number(1);
    Into.Unmasked.push_back(
        {&Call, static_cast<Precision>(Number(0)), Number(1)});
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
  } else if (Name == "products") {
    Into.Repetitions.push_back(
        {&Call, Call.getArgOperand(2),
         &unitOfWork(static_cast<Precision>(Number(0)), Number(1) != 0)});
  } else if (std::optional<TileCopy> Copy = tileCopyAt(Call)) {
    addTileAccesses(Call, *Copy, Into);
  } else if (Name == "announce") {
    Into.Announced.push_back(&Call.getArgOperandUse(0));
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
