// The copies that the copy engine (TMA) makes, with and without a tensor map.

#include "model/TensorMap.h"
#include "passes/target/nvptx/Nvptx.h"
#include "passes/target/nvptx/Opcodes.h"
#include "passes/target/nvptx/Registers.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace roofline {

SmallVector<Memory> spacesOf(const Mnemonic &Op) {
  SmallVector<Memory> Spaces;
  for (StringRef Part : Op.parts())
    if (auto Space = StringSwitch<std::optional<Memory>>(Part.split("::").first)
                         .Case("global", Memory::Global)
                         .Case("shared", Memory::Shared)
                         .Case("const", Memory::Constant)
                         .Case("local", Memory::Local)
                         .Case("param", Memory::Parameter)
                         .Default(std::nullopt))
      Spaces.push_back(*Space);
  return Spaces;
}

/// The blocks that a copy lands in. Only a cache policy follows their mask.
static Value *receiversOf(MarkerBuilder &B, const PtxStatement &S,
                          PtxRegisters &Registers) {
  if (!S.Op.has("multicast"))
    return B.getInt32(1);
  StringRef Mask = S.Operands[S.Operands.size() -
                              (S.Op.str().contains("cache_hint") ? 2 : 1)];
  return B.CreateUnaryIntrinsic(
      Intrinsic::ctpop,
      B.CreateZExt(Registers.integer(Mask, 16), B.getInt32Ty()));
}

bool markBulkCopy(MarkerBuilder &B, const PtxStatement &S,
                  PtxRegisters &Registers) {
  if (S.Op.has("prefetch") && S.Operands.size() >= 2) {
    B.access(Memory::Global, Registers.address(S.Operands[0]),
             Registers.integer(S.Operands[1], 32), false, Transfer::InL2);
    return true;
  }
  SmallVector<Memory> Spaces = spacesOf(S.Op);
  if (Spaces.size() < 2 || S.Operands.size() < 3)
    return false;
  Value *To = Registers.address(S.Operands[0]),
        *Size = Registers.integer(S.Operands[2], 32);
  B.access(Spaces[1], Registers.address(S.Operands[1]), Size, false,
           Transfer::Bulk);
  B.access(Spaces[0], To,
           S.Op.has("multicast")
               ? B.CreateMul(Size, receiversOf(B, S, Registers))
               : Size,
           true, Transfer::Bulk);
  if (!S.Op.has("reduce"))
    return true;
  B.access(Spaces[0], To, Size, false,
           Spaces[0] == Memory::Global ? Transfer::InL2 : Transfer::Bulk);
  StringRef Type = S.Op.type();
  if (S.Op.has("add") && Type.contains('f'))
    B.products(
        precisionNamed(Type == "bf16" ? "bf16" : "fp" + Type.drop_front().str())
            .value_or(Fp32),
        B.CreateUDiv(Size, B.getInt32(typeBits(Type) / 8)), false);
  return true;
}

/// Whether device code rewrites maps, so that the host's need not be the ones.
static bool editsTensorMaps(const Module &Code) {
  return any_of(Code, [](const Function &F) {
    return usesOperation(F, "tensormap.replace");
  });
}

bool markTensorCopy(MarkerBuilder &B, const PtxStatement &S,
                    PtxRegisters &Registers, const MadeMaps &Made) {
  SmallVector<Memory> Spaces = spacesOf(S.Op);
  if (Spaces.empty() || S.Operands.size() < (S.Op.has("prefetch") ? 1 : 2))
    return false;
  TileCopy Copy;
  if (S.Op.has("prefetch"))
    Copy.Does = TileCopy::Prefetch;
  else if (S.Op.has("reduce"))
    Copy.Does = S.Op.has("add") ? TileCopy::Sum : TileCopy::Reduce;
  else if (Spaces[0] == Memory::Global)
    Copy.Does = TileCopy::Store;

  bool IsLoad = Copy.Does == TileCopy::Load;
  StringRef Tensor = S.Operands[IsLoad ? 1 : 0];
  SmallVector<Value *> Coordinates;
  for (StringRef Word : operandWords(Tensor.split(',').second))
    Coordinates.push_back(Registers.integer(Word, 32));
  if (Coordinates.empty() || Coordinates.size() > MaxTensorRank)
    return false;
  Copy.Map = Registers.address(Tensor);
  Copy.Receivers = receiversOf(B, S, Registers);
  bool IsGathered =
      S.Op.str().contains("gather4") || S.Op.str().contains("scatter4");
  Copy.Fields = Made.fieldsAt(Copy.Map, IsGathered ? 2 : Coordinates.size());
  // A map among the parameters is out of the reach of device code.
  Copy.IsPlainBox =
      !S.Op.str().contains("im2col") &&
      (!Copy.Fields.empty() ||
       (Copy.Map && B.target().memoryOf(*Copy.Map) == Memory::Parameter) ||
       !editsTensorMaps(*B.GetInsertBlock()->getModule()));
  Value *InShared = Copy.Does == TileCopy::Prefetch
                        ? B.getInt64(0)
                        : Registers.address(S.Operands[IsLoad ? 0 : 1]);

  if (!IsGathered) {
    append_range(Copy.Coordinates, Coordinates);
    B.tile(Copy, InShared);
    return true;
  }
  for (Value *Row : drop_begin(Coordinates)) {
    Copy.Coordinates = {Coordinates[0], Row};
    B.tile(Copy, InShared);
  }
  return true;
}

} // namespace roofline
