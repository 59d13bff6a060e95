// Copies with a tensor map, as accesses to its tensor and to shared memory.

#include "passes/Guesses.h"
#include "passes/symbolic/Executor.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace llvm;

namespace roofline {

/// One access of a copy, where its map is one and the same.
struct Executor::TileAccess {
  const BlockWork &Work;
  const Access &Op;
  const TileCopy &Copy;
  IterationDomain Where;
  Affine Map;
  std::string MapName;
  /// The start of the tensor.
  Piecewise Start;
  SmallVector<Piecewise, 2> Coordinates;
  Integer Receivers;
  /// What is wrong with a map whose box cannot be used.
  std::string Lack = " is not known";

  size_t rank() const { return Coordinates.size(); }
};

/// The input for the data of the map at this address; null if there is none.
const KernelInput *Executor::tensorBehind(const Affine &Map) {
  const KernelInput *Before = nullptr;
  for (const KernelInput &Each : Kernel.inputs()) {
    // The fields of a map follow the pointer to it.
    const KernelInput *Pointer = std::exchange(Before, &Each);
    if (!Each.InMap || Each.InMap->Field != MapData)
      continue;
    if (Each.InMap->IsBehindPointer
            ? input(*Pointer).Pieces[0].Form == Map
            : addressOf(*Each.Holder) +
                      Integer(static_cast<int64_t>(Each.Offset)) ==
                  Map)
      return &Each;
  }
  return nullptr;
}

/// A list ends before its first figure that differs among the threads.
TensorMap Executor::madeMap(Frame &F, TileAccess &Tile) {
  ArrayRef<Value *> Fields = Tile.Copy.Fields;
  std::map<std::string, Scalar> Args;
  auto Take = [&](unsigned First, size_t Count) {
    for (auto [Axis, Field] : enumerate(Fields.take_front(Count))) {
      const Piecewise &Figure = value(F, *Field);
      Tile.Where.Points.RestsOn |= Figure.RestsOn;
      std::optional<Integer> Known = Figure.constant();
      if (!Known || *Known < (First == MapType ? 0 : 1))
        break;
      Args[mapFieldSuffix(First + Axis)] = *Known;
    }
    Fields = Fields.drop_front(Count);
  };
  Tile.Start = value(F, *Fields.front());
  Fields = Fields.drop_front();
  Take(MapType, 1);
  for (MapField List : {MapBox, MapSteps, MapExtents})
    Take(List, Tile.rank());
  Take(MapStrides, Tile.rank() - 1);
  TensorMap Map(Args, "");
  if (Map.Strides.size() + 1 < Tile.rank() || Map.Steps.size() < Tile.rank())
    Map.Extents.clear();
  return Map;
}

Affine Executor::unnamedTensor(const Affine &Map) {
  // A map that is picked at run time is one of an array of them.
  Affine Holder(Map.constant());
  std::string Name;
  for (const Term &T : Map.terms())
    if (const auto *Array = Vars.as<var::Address>(T.V)) {
      Holder.addTerm(T.V, T.Coeff);
      Name = Array->name() +
             (Map.constant() == 0 ? "" : "+" + Map.constant().str()) +
             mapFieldSuffix(MapData);
    }
  auto [Entry, IsNew] = UnnamedTensors.try_emplace(Name.empty() ? Map : Holder);
  if (IsNew)
    Entry->second = Vars.add(var::Address{nullptr, Name}, ArrayStarts);
  return Affine::of(Entry->second, Kernel.sizes().AllocationAlignment);
}

TileIssue Executor::issueOf(const TileAccess &Tile) const {
  // No two lanes agree on it, whatever the warp adds.
  auto TellsLanes = [&](const Affine &Form) {
    if (Form.isConstant() || Form.coeff(Out.Indices[0]) == 0)
      return false;
    bool IsInRow = Call.Block[0] % Kernel.sizes().WarpSize == 0 ||
                   Call.Block[1] * Call.Block[2] == 1;
    return isWarpUniform(Form - (IsInRow ? Thread[0] : linearThread()) *
                                    Form.coeff(Out.Indices[0]));
  };
  const Region &Where = Tile.Where.Points;
  auto PicksLane = [&](const Constraint &B) {
    return B.Allowed.intersect(Vars.range(B.Form)).isPoint() &&
           TellsLanes(B.Form) && all_of(Where.Pieces, [&](const Piece &P) {
             return is_contained(P.When, B);
           });
  };
  if (linearThread().isConstant() || Where.empty() ||
      any_of(Where.Pieces[0].When, PicksLane) ||
      any_of(Tile.Coordinates, [&](const Piecewise &Each) {
        return Each.uniqueForm() && TellsLanes(*Each.uniqueForm());
      }))
    return TileIssue::ByLane;
  return all_of(Where.Pieces,
                [&](const Piece &P) { return isWarpUniform(P.When); }) &&
                 all_of(
                     Tile.Coordinates,
                     [&](const Piecewise &Each) { return isWarpUniform(Each); })
             ? TileIssue::ByWarp
             : TileIssue::Unclear;
}

void Executor::mergeLanes(TileAccess &Tile) {
  TileIssue How = Out.Indices.empty() ? TileIssue::Unclear : issueOf(Tile);
  auto [Known, IsNew] = Out.Tiles.Issues.try_emplace(Tile.Op.At, How);
  if (Out.Indices.empty())
    How = Known->second;
  else if (Known->second != How)
    Known->second = TileIssue::Unclear;

  Region Issuing;
  if (How == TileIssue::ByWarp)
    addPiece(Vars, Issuing, {}, *specialRegister({SpecialRegister::Lane}), 0, 0,
             {});
  else
    Issuing = everywhere();
  if (How == TileIssue::Unclear)
    Issuing.RestsOn = Arithmetic(Out, *Tile.Op.At)
                          .assume(Assumption::Approximation,
                                  "this copy is counted for each lane, though "
                                  "lanes with the same tile issue it once");
  Tile.Where.Points = restrictTo(Vars, Tile.Where.Points, Issuing);
}

void Executor::addTileAccess(Frame &F, const BlockWork &Work, const Access &Op,
                             const TileCopy &Copy, size_t DomainIndex) {
  Arithmetic Math = arithmetic(F, *Op.At);
  const Piecewise &Maps = value(F, *Copy.Map);
  for (const Piece &Map : Maps.Pieces) {
    TileAccess Tile{Work, Op, Copy, Out.Domains[DomainIndex], Map.Form};
    Region Here;
    Here.Pieces.push_back({Map.When, {}});
    if (Maps.Pieces.size() > 1)
      Here.RestsOn = Maps.RestsOn;
    Tile.Where.Points = restrictTo(Vars, Tile.Where.Points, Here);
    for (const Value *Coordinate : Copy.Coordinates)
      Tile.Coordinates.push_back(
          Math.interpret(value(F, *Coordinate), 32, true));
    Tile.Receivers = value(F, *Copy.Receivers).constant().value_or(1);

    if (Copy.Does == TileCopy::Store || Copy.Does == TileCopy::Prefetch)
      mergeLanes(Tile);

    std::optional<TensorMap> Known;
    if (!Copy.Fields.empty()) {
      Known = madeMap(F, Tile);
    } else if (const KernelInput *Data = tensorBehind(Map.Form)) {
      Tile.Start = input(*Data);
      Tile.MapName = StringRef(Data->Name).rsplit('.').first;
      Known.emplace(Call.Args, Tile.MapName);
      for (unsigned Field = MapType; Field < MapFields; ++Field)
        if (Call.Assumed.contains(Tile.MapName + mapFieldSuffix(Field)))
          Tile.Where.Points.RestsOn |= Out.Assumptions.add(
              {{Assumption::Size,
                Call.Origin.File.empty() ? Kernel.where() : Call.Origin,
                "the tensor map '" + Tile.MapName + "' is not sure; taken as " +
                    (Known->Element ? Known->str() : "shown")}});
    } else {
      Tile.Start = unnamedTensor(Map.Form);
    }

    bool HasBox = Known && Copy.IsPlainBox && Known->hasBox(Tile.rank()) &&
                  Known->Box.size() == Tile.rank();
    if (Known && !Known->Box.empty() && !HasBox)
      Tile.Lack = !Known->Element ? " has no type"
                                  : " has no box of this copy's " +
                                        utostr(Tile.rank()) + " dimensions";
    if (HasBox && Op.Space == Memory::Shared)
      addSharedTile(F, Tile,
                    Known->elementsInBox(Tile.rank()) *
                        Known->Element->SharedBits / 8);
    else if (HasBox && Known->hasLayout(Tile.rank()))
      addBox(Tile, *Known);
    else
      addOpenTile(F, Tile, HasBox ? Known : std::nullopt);
  }
}

void Executor::addSharedTile(Frame &F, const TileAccess &Tile,
                             const Integer &Bytes) {
  Arithmetic Math = arithmetic(F, *Tile.Op.At);
  const Piecewise &Receivers = value(F, *Tile.Copy.Receivers);
  for (const Piece &P : Receivers.Pieces) {
    Region Here;
    Here.Pieces.push_back({P.When, {}});
    Here.RestsOn = Receivers.RestsOn;
    if (!P.Form.isConstant())
      Here.RestsOn |= Math.assume(
          Assumption::Convention,
          "the mask of this multicast is not known; taken to name one block");
    Out.Accesses.push_back(
        {&Tile.Work, &Tile.Op,
         addDomain(restrictTo(Vars, Tile.Where.Points, Here),
                   Tile.Where.Counters),
         Memory::Shared,
         Bytes * (P.Form.isConstant() ? P.Form.constant() : Integer(1))});
  }
}

/// A box is a nest of loops over its rows, of which those outside the tensor
/// are left out.
void Executor::addBox(const TileAccess &Tile, const TensorMap &Map) {
  Arithmetic Math(Out, *Tile.Op.At);
  IterationDomain Rows = Tile.Where;
  Piecewise Address = Tile.Start;
  // Elements of less than a byte come in whole bytes.
  int64_t Bits = Map.Element->Bits, Packed = 8 / std::gcd<int64_t>(Bits, 8),
          UnitBytes = Packed * Bits / 8;
  Integer RowBytes = UnitBytes;

  for (size_t Axis = Tile.rank(); Axis-- > 0;) {
    Piecewise First = Tile.Coordinates[Axis];
    int64_t Extent = Map.Extents[Axis], Length = Map.lengthAlong(Axis),
            Step = Map.stepAlong(Axis);
    if (Axis == 0 && Packed > 1) {
      First = Math.binary(Instruction::AShr, First,
                          Affine(Integer(Log2_64(Packed))), 32);
      Extent = divideCeilSigned(Extent, Packed);
      Length = divideCeilSigned(Length, Packed);
    }
    Rows.Points.RestsOn |= First.RestsOn;
    bool IsKnown = none_of(
        First.Pieces, [&](const Piece &P) { return Vars.worstCause(P.Form); });
    Region Outside;
    if (IsKnown) {
      for (const Piece &P : First.Pieces) {
        addPiece(Vars, Outside, P.When, P.Form, std::nullopt, -1, {});
        addPiece(Vars, Outside, P.When, P.Form, Extent - (Length - 1) * Step,
                 std::nullopt, {});
      }
    } else {
      // It is taken to lie within the tensor.
      for (const Piece &P : First.Pieces)
        Rows.Points.RestsOn |= assumeAddress(Tile.Op, P.Form);
      Length = std::min(Length, divideCeilSigned(Extent, Step));
    }
    bool IsClipped =
        !neverHolds(Vars, restrictTo(Vars, Outside, Tile.Where.Points));

    if (Axis == 0 && !IsClipped) {
      RowBytes *= Length;
    } else if (Length > 1) {
      Rows.Counters.push_back(Vars.add(var::Counter{}, {0, Length - 1}));
      First = sum(Vars, First, Affine::of(Rows.Counters.back(), Step));
    }
    if (IsClipped) {
      Region Inside;
      for (const Piece &P : First.Pieces)
        addPiece(Vars, Inside, P.When, P.Form, 0, Extent - 1, {});
      Rows.Points = restrictTo(Vars, Rows.Points, Inside);
    }
    Address = sum(Vars, Address, First,
                  Axis == 0 ? Integer(UnitBytes) : Map.strideOf(Axis));
  }

  size_t Before = Out.Accesses.size();
  addSizedAccess(Tile.Work, Tile.Op, addDomain(Rows.Points, Rows.Counters),
                 RowBytes, Address);
  const Integer &Offset = Tile.Start.Pieces[0].Form.constant();
  // A map that each block makes for itself may start anywhere.
  if (Tile.Start.Pieces.size() == 1 &&
      Tile.Start.Pieces[0].Form.terms().size() == 1)
    for (SymbolicAccess &Added : drop_begin(Out.Accesses, Before))
      Added.Tensor = Range{Offset, Offset + Map.span(Tile.rank()) - 1};

  if (Tile.Copy.Does == TileCopy::Sum && Tile.Op.IsWrite && Map.Element->Sums) {
    Rows.Counters.push_back(
        Vars.add(var::Counter{}, {0, RowBytes / UnitBytes - 1}));
    Out.Runs.push_back(
        {.Block = Tile.Op.At->getParent(),
         .Work = &unitOfWork(*Map.Element->Sums),
         .DomainIndex = addDomain(std::move(Rows.Points), Rows.Counters),
         .Repeats = Tile.Op.At});
  }
}

/// The first execution only lists it, and counts a byte.
void Executor::addOpenTile(Frame &F, TileAccess Tile,
                           const std::optional<TensorMap> &Map) {
  auto Guessed = Out.Tiles.Grids.find(Tile.Op.At);
  TileGrid Grid =
      Guessed == Out.Tiles.Grids.end() ? TileGrid{1} : Guessed->second;
  std::string Name = Tile.MapName, Remedy;
  if (!Name.empty() && Tile.Copy.IsPlainBox)
    Remedy = "// roofline: assume " +
             (Map ? "" : Name + ".type=T " + Name + ".box=X,Y ") + Name +
             ".extents=X,Y";
  Tile.Where.Points.RestsOn |=
      Arithmetic(Out, *Tile.Op.At)
          .assume(Assumption::Convention,
                  (Name.empty() ? "this tensor map"
                                : "the tensor map '" + Name + "'") +
                      (!Tile.Copy.IsPlainBox
                           ? " does not tell what this copy moves"
                       : Map ? " has no known extents"
                             : Tile.Lack) +
                      "; taken as tiles of " + Grid.Bytes.str() +
                      " bytes that lie side by side",
                  Remedy);
  if (Tile.Op.Space == Memory::Shared)
    return addSharedTile(F, Tile, Grid.Bytes);

  Piecewise Address = Tile.Start;
  Integer Stride = Grid.Bytes;
  for (auto [Coordinate, Axis] : zip(Tile.Coordinates, Grid.Axes)) {
    const auto &[Step, Count] = Axis;
    Address.RestsOn |= Coordinate.RestsOn;
    if (Step == 0)
      continue;
    Piecewise Index = Coordinate;
    for (Piece &P : Index.Pieces)
      P.Form = Vars.quotient(P.Form, Step);
    Address = sum(Vars, Address, Index, Stride);
    Stride *= Count;
  }
  size_t DomainIndex = addDomain(Tile.Where.Points, Tile.Where.Counters);
  addSizedAccess(Tile.Work, Tile.Op, DomainIndex, Grid.Bytes, Address);
  if (Tile.Op.IsWrite != Tile.Copy.writesTensor())
    return;
  Out.OpenTiles.push_back({Tile.Op.At, DomainIndex, Tile.Start.Pieces[0].Form,
                           Tile.Coordinates, Tile.Receivers});
  if (Map)
    Out.OpenTiles.back().Bytes =
        Map->elementsInBox(Tile.rank()) * Map->Element->Bits / 8;
  // Its additions are missing, since its type is not known.
  if (Tile.Copy.Does == TileCopy::Sum) {
    Region Nowhere;
    Nowhere.RestsOn = Tile.Where.Points.RestsOn;
    Out.Runs.push_back({.Block = Tile.Op.At->getParent(),
                        .Work = &unitOfWork(Fp32),
                        .DomainIndex = addDomain(std::move(Nowhere), {}),
                        .Repeats = Tile.Op.At});
  }
}

} // namespace roofline
