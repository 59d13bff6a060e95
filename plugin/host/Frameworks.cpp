#include "plugin/host/Frameworks.h"

#include "passes/launch/DeviceProperties.h"
#include "plugin/Libraries.h"
#include "plugin/host/LaunchSites.h"

using namespace clang;

namespace roofline {

namespace {

enum class Holds : uint8_t {
  Zero,
  Items,
  Block,
  Grid,
  LargestGrid,
  Lower,
  Upper,
  Tile,
  TileCount,
  TileCells,
  AllTiles,
  Cells,
  RowCells,
  RowShift,
  Granule
};

struct InputRow {
  StringRef Library, Name;
  Holds Value;
  size_t Axis;

  /// The axis that \p Input is about, if the row is for it.
  std::optional<size_t> match(StringRef Input) const {
    // Kokkos's arrays have their elements in a member.
    std::string Plain = llvm::join(
        llvm::split(Input, ".m_internal_implementation_private_member_data"),
        "");
    if (!Name.contains('?'))
      return isCalled(Plain, Name) ? std::optional(Axis) : std::nullopt;
    for (size_t Digit = 0; Digit < IndexRange::MostAxes; ++Digit)
      if (isCalled(Plain,
                   llvm::join(llvm::split(Name, '?'), llvm::utostr(Digit))))
        return Axis + Digit;
    return std::nullopt;
  }
};

constexpr EntryPoint EntryPoints[] = {
#define ENTRY(Namespace, Function, Range, Alone)                               \
  {Namespace, Function, EntryPoint::Range, Alone},
#include "plugin/host/Frameworks.def"
};

constexpr Convention Conventions[] = {
#define KERNEL(Library, Name, Input, Layout, Block, Items, BlocksPerSm)        \
  {Library, Name, Input, Convention::Layout, Block, Items, BlocksPerSm},
#include "plugin/host/Frameworks.def"
};

constexpr InputRow InputRows[] = {
#define INPUT(Library, Name, Value, Axis) {Library, Name, Holds::Value, Axis},
#include "plugin/host/Frameworks.def"

#include "llvm/ADT/StringExtras.h"
};

Size number(int64_t Value) { return constantSize(Integer(Value)); }

Size product(ArrayRef<Size> Factors) {
  return Factors.size() == 1
             ? Factors[0]
             : sizeOperation(SizeExpr::Multiply,
                             {product(Factors.drop_back()), Factors.back()});
}

Size atMost(const Size &Value, const Size &Limit) {
  return sizeOperation(SizeExpr::Min, {Value, Limit});
}

Size blocksFor(const Size &Elements, const Size &InEach) {
  return sizeOperation(
      SizeExpr::Divide,
      {sizeOperation(
           SizeExpr::Add,
           {Elements, sizeOperation(SizeExpr::Subtract, {InEach, number(1)})}),
       InEach});
}

/// The sizes of one launch.
struct ConventionSizes {
  Size extent(size_t Axis) const {
    return constantValue(Range.Lower[Axis]) == Scalar(Integer(0))
               ? Range.Upper[Axis]
               : sizeOperation(SizeExpr::Subtract,
                               {Range.Upper[Axis], Range.Lower[Axis]});
  }

  Size cells(size_t Last) const {
    return Last == 0      ? extent(0)
           : Last >= Rank ? cells(Last - 1)
                          : sizeOperation(SizeExpr::Multiply,
                                          {cells(Last - 1), extent(Last)});
  }

  Size rowShift(size_t Last) const {
    return sizeOperation(SizeExpr::ToInteger,
                         {sizeOperation(SizeExpr::Log2, {cells(Last)})});
  }

  /// Kokkos's default is 16 by 2 by 2 and so on, of fewer than 512 threads.
  void cutIntoTiles() {
    constexpr int64_t Fastest = 16;
    constexpr size_t Doubled = 4;
    for (size_t Axis = 0; Axis < Rank; ++Axis) {
      size_t Pace = Range.IsRowMajor ? Rank - 1 - Axis : Axis;
      Tile.push_back(Range.Tile[Axis] ? Range.Tile[Axis]
                                      : number(Pace == 0         ? Fastest
                                               : Pace <= Doubled ? 2
                                                                 : 1));
      TileCount.push_back(blocksFor(extent(Axis), Tile.back()));
    }
  }

  /// Beyond three axes, the first ones share those of the launch in pairs.
  void launchTiles() {
    size_t Next = 0;
    for (size_t Axis = 0; Next < Rank; ++Axis) {
      size_t Width = Axis + Grid.size() < Rank ? 2 : 1;
      Block[Axis] = product(ArrayRef(Tile).slice(Next, Width));
      Grid[Axis] = atMost(product(ArrayRef(TileCount).slice(Next, Width)),
                          number(MaxGrid[Axis]));
      Next += Width;
    }
  }

  Size valueOf(Holds What, size_t Axis) const {
    constexpr int64_t GranuleMask = 127;
    switch (What) {
    case Holds::Zero:
      return number(0);
    case Holds::Items:
      return number(Items);
    case Holds::Block:
      return Block[Axis];
    case Holds::Grid:
      return Grid[Axis];
    case Holds::LargestGrid:
      return number(MaxGrid[Axis]);
    case Holds::Lower:
      return Range.Lower[Axis];
    case Holds::Upper:
      return Range.Upper[Axis];
    case Holds::Tile:
      return Tile[Axis];
    case Holds::TileCount:
      return TileCount[Axis];
    case Holds::TileCells:
      return product(Tile);
    case Holds::AllTiles:
      return product(TileCount);
    case Holds::Cells:
      return cells(Axis);
    case Holds::RowCells:
      return sizeOperation(SizeExpr::ShiftLeft, {number(1), rowShift(Axis)});
    case Holds::RowShift:
      return rowShift(Axis);
    case Holds::Granule:
      return number(GranuleMask);
    }
    llvm_unreachable("every value has a case");
  }

  const IndexRange &Range;
  size_t Rank;
  int64_t Items;
  SmallVector<Size> Tile, TileCount;
  std::array<Size, 3> Block{number(1), number(1), number(1)}, Grid = Block;
};

} // namespace

const EntryPoint *entryPointOf(const FunctionDecl &Function) {
  if (!Function.getIdentifier() || !Function.getPrimaryTemplate())
    return nullptr;
  for (const EntryPoint &Row : EntryPoints)
    if (Function.getName() == Row.Function &&
        outermostNamespaceOf(Function) == Row.Namespace)
      return &Row;
  return nullptr;
}

const Convention *conventionOf(const FunctionDecl &Kernel,
                               ArrayRef<KernelInput> Inputs) {
  StringRef Namespace = outermostNamespaceOf(Kernel);
  for (const Convention &Row : Conventions)
    if (Row.Library.equals_insensitive(Namespace == "cub" ? "thrust"
                                                          : Namespace) &&
        Kernel.getName().starts_with(Row.Name) &&
        llvm::any_of(Inputs, [&](const KernelInput &Input) {
          return isCalled(Input.Name, Row.Input);
        }))
      return &Row;
  return nullptr;
}

size_t Convention::rankOf(ArrayRef<KernelInput> Inputs) const {
  size_t Rank = 1;
  for (const InputRow &Row : InputRows)
    if (Row.Library == Library && Row.Name.ends_with("[?]"))
      for (const KernelInput &Each : Inputs)
        Rank = std::max(Rank, Row.match(Each.Name).value_or(0) + 1);
  return Rank;
}

LaunchPlan Convention::plan(const IndexRange &Range,
                            ArrayRef<KernelInput> Inputs,
                            int64_t LaunchBound) const {
  ConventionSizes Sizes{Range, rankOf(Inputs), Items};
  Sizes.cutIntoTiles();
  Size Threads = number(LaunchBound > 0 ? LaunchBound : Block);
  if (How == Tiles) {
    Sizes.launchTiles();
  } else if (How == TileLoop) {
    Sizes.Block[1] =
        sizeOperation(SizeExpr::Max, {Threads, product(Sizes.Tile)});
    Sizes.Grid[0] = atMost(Sizes.Block[1], product(Sizes.TileCount));
  } else if (How == Teams || How == TeamLoop) {
    constexpr int64_t MostTeams = 32768;
    Sizes.Block[0] = Range.VectorSize ? Range.VectorSize : number(1);
    Sizes.Block[1] =
        Range.TeamSize ? Range.TeamSize : blocksFor(Threads, Sizes.Block[0]);
    Sizes.Grid[0] = How == Teams ? Sizes.extent(0)
                                 : atMost(Sizes.extent(0), number(MostTeams));
  } else {
    Sizes.Block[How == AlongX ? 0 : 1] = Threads;
    Sizes.Grid[0] = blocksFor(Sizes.cells(Sizes.Rank - 1),
                              product({Threads, number(Items)}));
  }
  if (BlocksPerSm != 0)
    Sizes.Grid[0] = atMost(
        Sizes.Grid[0],
        product({deviceProperty("multiProcessorCount"), number(BlocksPerSm)}));
  LaunchPlan Plan{.Grid = Sizes.Grid,
                  .Block = Sizes.Block,
                  .Doubt = Library.str() +
                           " is taken to launch it in its usual way"};
  for (const KernelInput &Each : Inputs)
    for (const InputRow &Row : InputRows)
      if (std::optional<size_t> Axis =
              Row.Library == Library && Each.Type != ScalarType::Pointer
                  ? Row.match(Each.Name)
                  : std::nullopt)
        Plan.Args[Each.Name] = asInput(Sizes.valueOf(Row.Value, *Axis), Each);
  return Plan;
}

} // namespace roofline
