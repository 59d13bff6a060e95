#include "passes/target/nvptx/MadeMaps.h"

#include "passes/target/nvptx/Nvptx.h"
#include "passes/target/nvptx/Registers.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace roofline {

/// A register's value, or a literal.
static Value *operandOf(const PtxRegisters &Registers, StringRef Word,
                        LLVMContext &Context) {
  if (uint64_t Literal = 0; !Word.getAsInteger(0, Literal))
    return ConstantInt::get(Type::getInt64Ty(Context), Literal);
  return Registers.known(Word);
}

/// The pointer in [$0] or [$0+0].
static const Value *placeOf(const PtxRegisters &Registers, StringRef Operand) {
  SmallVector<StringRef> Words = operandWords(Operand);
  const Value *Base =
      Words.size() == 1 || (Words.size() == 2 && Words[1] == "0")
          ? Registers.known(Words[0])
          : nullptr;
  return Base ? Base->stripPointerCasts() : nullptr;
}

/// Nothing for a field that changes no count, and MapFields for one that is not
/// understood.
static std::optional<unsigned> fieldReplacedBy(const PtxStatement &S) {
  if (S.Op.has("global_address"))
    return MapData;
  if (S.Op.has("elemtype"))
    return MapType;
  for (auto [Name, First, End] :
       {std::tuple{"global_dim", MapExtents, MapStrides},
        {"global_stride", MapStrides, MapBox},
        {"box_dim", MapBox, MapSteps},
        {"element_stride", MapSteps, MapFields}})
    if (unsigned Axis = 0; S.Op.has(Name))
      return StringRef(S.Operands[1]).getAsInteger(0, Axis) ||
                     Axis >= static_cast<unsigned>(End - First)
                 ? unsigned{MapFields}
                 : First + Axis;
  if (S.Op.has("interleave_layout") &&
      !is_contained({"0", "0x0"}, S.Operands.back()))
    return MapFields;
  return std::nullopt;
}

/// Whether a copy can be reached without passing the place that makes its map.
static bool
usesMapEarly(Function &Kernel,
             const DenseMap<const Value *, const Instruction *> &Publishers) {
  DominatorTree Dominators(Kernel);
  for (const Instruction &I : instructions(Kernel))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && operationOf(*Call).contains(".tensor."))
      for (const Value *Operand : Call->args()) {
        if (const auto *Cast = dyn_cast<PtrToIntOperator>(Operand))
          Operand = Cast->getPointerOperand();
        if (const Instruction *Maker =
                Publishers.lookup(Operand->stripPointerCasts());
            Maker && !Dominators.dominates(Maker, Call))
          return true;
      }
  return false;
}

MadeMaps::MadeMaps(Function &Kernel) {
  bool IsUnclear = false;
  DenseMap<const Value *, const Instruction *> Publishers;
  for (BasicBlock &Block : Kernel) {
    // A map is put together in shared memory, and then copied out.
    DenseMap<const Value *, Fields> Staged;
    for (Instruction &I : Block) {
      auto *Asm = dyn_cast<CallBase>(&I);
      if (!Asm || !Asm->isInlineAsm() ||
          !operationOf(*Asm).contains("tensormap."))
        continue;
      MarkerBuilder B(Asm);
      PtxRegisters Registers(*Asm, B);
      for (const PtxStatement &S : parsePtx(operationOf(*Asm))) {
        if (!S.Op.str().starts_with("tensormap.") || S.Operands.size() < 2)
          continue;
        const Value *To = placeOf(Registers, S.Operands[0]);
        IsUnclear |= !To;
        if (S.Op.has("cp_fenceproxy")) {
          const Value *From = placeOf(Registers, S.Operands[1]);
          auto [Entry, IsFirst] = Published.try_emplace(To, Staged[From]);
          IsUnclear |= !IsFirst;
          Publishers[To] = Asm;
          Staged.erase(From);
        } else if (std::optional<unsigned> Field = fieldReplacedBy(S)) {
          IsUnclear |= *Field == MapFields || !S.Op.has("shared");
          if (!IsUnclear)
            Staged[To][*Field] =
                operandOf(Registers, S.Operands.back(), Kernel.getContext());
        }
      }
    }
  }
  if (IsUnclear || (!Published.empty() && usesMapEarly(Kernel, Publishers)))
    Published.clear();
}

SmallVector<Value *> MadeMaps::fieldsAt(Value *Map, size_t Rank) const {
  auto Found = Published.find(Map ? Map->stripPointerCasts() : nullptr);
  if (Found == Published.end())
    return {};
  ArrayRef<Value *> All = Found->second;
  const auto *Type = dyn_cast_or_null<ConstantInt>(All[MapType]);
  if (!Type || Type->getZExtValue() >= TensorElements.size())
    return {};
  SmallVector<Value *> Needed{
      All[MapData],
      ConstantInt::get(Type->getType(), driverTypeOf(Type->getSExtValue()))};
  for (MapField List : {MapBox, MapSteps, MapExtents})
    append_range(Needed, All.slice(List, Rank));
  append_range(Needed, All.slice(MapStrides, Rank - 1));
  if (is_contained(Needed, nullptr))
    Needed.clear();
  return Needed;
}

} // namespace roofline
