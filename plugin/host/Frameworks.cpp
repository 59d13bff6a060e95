#include "plugin/host/Frameworks.h"

#include "passes/launch/DeviceProperties.h"
#include "plugin/Libraries.h"
#include "plugin/host/LaunchSites.h"

using namespace clang;

namespace roofline {

namespace {

enum class Holds : uint8_t {
  Zero,
  One,
  Items,
  Threads,
  Blocks,
  Lower,
  Upper,
  Tile,
  TileCount,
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
    for (size_t Digit = 0; Digit < MostAxes; ++Digit)
      if (isCalled(Plain,
                   llvm::join(llvm::split(Name, '?'), llvm::utostr(Digit))))
        return Axis + Digit;
    return std::nullopt;
  }

  static constexpr size_t MostAxes = 4;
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

/// Kokkos's default for a range of two or three dimensions.
constexpr Dim3 KokkosTile{16, 2, 2};

Size number(int64_t Value) { return constantSize(Integer(Value)); }

Size blocksFor(const Size &Elements, int64_t InEach) {
  return sizeOperation(
      SizeExpr::Divide,
      {sizeOperation(SizeExpr::Add, {Elements, number(InEach - 1)}),
       number(InEach)});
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

  Size valueOf(Holds What, size_t Axis) const {
    constexpr int64_t GranuleMask = 127;
    switch (What) {
    case Holds::Zero:
      return number(0);
    case Holds::One:
      return number(1);
    case Holds::Items:
      return number(Items);
    case Holds::Threads:
      return number(Block[0] * Block[1] * Block[2]);
    case Holds::Blocks:
      return sizeOperation(
          SizeExpr::Multiply,
          {Grid[0], sizeOperation(SizeExpr::Multiply, {Grid[1], Grid[2]})});
    case Holds::Lower:
      return Range.Lower[Axis];
    case Holds::Upper:
      return Range.Upper[Axis];
    case Holds::Tile:
      return number(Block[Axis]);
    case Holds::TileCount:
      return Grid[Axis];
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
  Dim3 Block{1, 1, 1};
  std::array<Size, 3> Grid{number(1), number(1), number(1)};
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
  assert(Sizes.Rank <= Sizes.Block.size() && "too many dimensions");
  if (How == Tiles) {
    for (size_t Axis = 0; Axis < Sizes.Rank; ++Axis)
      Sizes.Grid[Axis] =
          blocksFor(Sizes.extent(Axis), Sizes.Block[Axis] = KokkosTile[Axis]);
  } else {
    int64_t Threads = Sizes.Block[How == AlongX ? 0 : 1] =
        LaunchBound > 0 ? LaunchBound : Block;
    Sizes.Grid[0] = How == Teams ? Sizes.cells(2)
                                 : blocksFor(Sizes.cells(2), Threads * Items);
  }
  if (BlocksPerSm != 0)
    Sizes.Grid[0] = sizeOperation(
        SizeExpr::Min,
        {Sizes.Grid[0], sizeOperation(SizeExpr::Multiply,
                                      {deviceProperty("multiProcessorCount"),
                                       number(BlocksPerSm)})});
  LaunchPlan Plan{.Grid = Sizes.Grid,
                  .Block = {{number(Sizes.Block[0]), number(Sizes.Block[1]),
                             number(Sizes.Block[2])}},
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
