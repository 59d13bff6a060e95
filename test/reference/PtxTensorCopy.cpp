#include "PtxTensorCopy.h"
#include "PtxCluster.h"
#include "TensorMap.h"

using namespace llvm;

namespace roofline::reference {

static BoxAction actionOf(const PtxStatement &Copy) {
  if (Copy.has("prefetch"))
    return BoxAction::Prefetch;
  if (Copy.has("reduce"))
    return Copy.has("add") ? BoxAction::Add : BoxAction::Reduce;
  return Copy.has("bulk_group") ? BoxAction::Store : BoxAction::Load;
}

/// The coordinates of each box that one instruction moves. Empty if they do not
/// fit the instruction.
static SmallVector<SmallVector<StringRef>>
cornersOf(const PtxStatement &Copy, ArrayRef<StringRef> Given) {
  if (Copy.has("tile::gather4") || Copy.has("tile::scatter4")) {
    if (Given.size() != 5)
      return {};
    return {{Given[0], Given[1]},
            {Given[0], Given[2]},
            {Given[0], Given[3]},
            {Given[0], Given[4]}};
  }
  if (!Copy.has(std::to_string(Given.size()) + "d"))
    return {};
  return {to_vector(Given)};
}

bool decodeTensorCopy(Emitter &Out, PtxOperands &Names,
                      const PtxStatement &Copy) {
  BoxAction Action = actionOf(Copy);
  bool IsLoad = Action == BoxAction::Load;
  bool UsesShared = Action != BoxAction::Prefetch;
  if (Copy.Operands.size() < 1u + UsesShared ||
      any_of(Copy.Words,
             [](StringRef Word) { return Word.starts_with("im2col"); }))
    return false;
  // "[map, {x, y}]"
  auto Tensor = splitOperands(Copy.Operands[IsLoad].trim("[]"));
  if (Tensor.size() != 2)
    return false;
  auto Corners = cornersOf(Copy, PtxOperands::elements(Tensor[1]));

  Register Map = Names.read(Tensor[0], {64}), Moved = Out.constant(0);
  Register Shared =
      UsesShared ? Names.address(Copy.Operands[!IsLoad], /*IsShared=*/true)
                 : Discarded;
  for (ArrayRef<StringRef> Corner : Corners) {
    Register First = Out.Registers.temporary(Corner.size() + 1);
    Out.move(First + Corner.size(), Out.instance());
    for (auto [I, Coordinate] : enumerate(Corner))
      Out.move(First + I, Names.read(Coordinate, {32}));
    Register Size = Out.compute({.Code = Opcode::CopyBox,
                                 .Bits = uint8_t(Corner.size()),
                                 .A = Map,
                                 .B = Out.compute(Opcode::Add, Shared, Moved),
                                 .C = First,
                                 .Immediate = int64_t(Action)});
    Moved = Out.compute(Opcode::Add, Moved, Size);
  }
  return !Corners.empty() && countMulticast(Out, Names, Copy, Moved);
}

bool decodeMapChange(Emitter &Out, PtxOperands &Names,
                     const PtxStatement &Change) {
  constexpr std::pair<StringRef, MapField> Fields[] = {
      {"global_address", MapField::Address},
      {"rank", MapField::Rank},
      {"elemtype", MapField::Type},
      {"box_dim", MapField::Box},
      {"global_dim", MapField::Extent},
      {"global_stride", MapField::Stride},
      {"element_stride", MapField::Step}};
  ArrayRef<StringRef> Operands = Change.Operands;
  if (Operands.size() < 2)
    return false;
  if (Change.has("cp_fenceproxy")) {
    Out.emit({.Code = Opcode::CopyMap,
              .A = Names.address(Operands[0], /*IsShared=*/false),
              .B = Names.address(Operands[1], /*IsShared=*/true)});
    return true;
  }
  const auto *Row =
      find_if(Fields, [&](auto Each) { return Change.has(Each.first); });
  if (Row == std::end(Fields))
    return Change.has("swizzle_mode") || Change.has("fill_mode");
  Out.emit(
      {.Code = Opcode::SetMapField,
       .A = Names.address(Operands[0], !Change.has("global")),
       .B = Names.read(Operands.back(), {uint8_t(Change.has("b64") ? 64 : 32)}),
       .C = Operands.size() > 2 ? Names.read(Operands[1], {32})
                                : Out.constant(0),
       .Immediate = int64_t(Row->second)});
  return true;
}

} // namespace roofline::reference
