#include "model/Launch.h"

#include "model/TensorMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace llvm;

namespace roofline {

static Integer volume(const Dim3 &Size) {
  return Integer(Size[0]) * Size[1] * Size[2];
}

Integer Launch::blocks() const { return volume(Grid); }
Integer Launch::threads() const { return volume(Grid) * volume(Block); }

Integer Launch::warps(int64_t WarpSize) const {
  return blocks() * ceilDiv(threads() / blocks(), Integer(WarpSize));
}

bool Launch::isSameAs(const Launch &Other) const {
  // A float that is whole comes back from JSON as an integer.
  auto Same = [](const auto &A, const auto &B) {
    return A.first == B.first &&
           (A.second.index() == B.second.index()
                ? A.second == B.second
                : toDouble(A.second) == toDouble(B.second));
  };
  return Name == Other.Name && Grid == Other.Grid && Block == Other.Block &&
         llvm::equal(Args, Other.Args, Same) && Pointers == Other.Pointers &&
         Refusal == Other.Refusal && SharedBytes == Other.SharedBytes &&
         Cluster.value_or(Dim3{1, 1, 1}) ==
             Other.Cluster.value_or(Dim3{1, 1, 1});
}

void addCalls(std::vector<HostCall> &Into, ArrayRef<HostCall> More) {
  for (const HostCall &Each : More) {
    auto Known = find_if(
        Into, [&](const HostCall &Other) { return Other.isSameAs(Each); });
    if (Known == Into.end())
      Into.push_back(Each);
    else
      Known->Times += Each.Times;
  }
}

Dim3 longestAxes(bool IsBlock, bool OnAmd) {
  const Dim3 &Most = IsBlock ? MaxBlock : MaxGrid;
  return OnAmd ? Dim3{Most[0], Most[0], Most[0]} : Most;
}

bool isLaunchable(const Dim3 &Size, bool IsBlock, bool OnAmd) {
  for (auto [Extent, Limit] : zip(Size, longestAxes(IsBlock, OnAmd)))
    if (Extent < 1 || Extent > Limit)
      return false;
  return !IsBlock || volume(Size) <= MaxBlockThreads;
}

Expected<Scalar> parseScalar(StringRef Text) {
  constexpr size_t MaxLength = 64;
  StringRef Number = Text.trim();
  Number.consume_front("+");
  if (Number.equals_insensitive("true") || Number.equals_insensitive("false"))
    return Integer(Number.equals_insensitive("true") ? 1 : 0);
  if (Number.size() <= MaxLength) {
    if (std::optional<Integer> Whole = Integer::parse(Number))
      return *Whole;
    if (APInt Bits; Number.starts_with_insensitive("0x") &&
                    !Number.drop_front(2).getAsInteger(16, Bits))
      return Integer::fromBits(Bits, false);
    Number.consume_back("f");
    if (double Real = 0; !Number.getAsDouble(Real) && std::isfinite(Real))
      return Real;
  }
  return inputError("'" + Text + "' is not a number; write it as 4096, " +
                    "0x1000, 0.5 or 1e9, with no separators");
}

double toDouble(const Scalar &Value) {
  const auto *Whole = std::get_if<Integer>(&Value);
  return Whole ? Whole->toDouble() : std::get<double>(Value);
}

std::optional<Integer> toInteger(const Scalar &Value) {
  if (const auto *Whole = std::get_if<Integer>(&Value))
    return *Whole;
  double Real = std::get<double>(Value);
  if (!std::isfinite(Real) || Real != std::trunc(Real))
    return std::nullopt;
  return Integer::fromDouble(Real);
}

std::string toString(const Scalar &Value) {
  if (const auto *Whole = std::get_if<Integer>(&Value))
    return Whole->str();
  std::array<char, 32> Text{};
  double Real = std::get<double>(Value);
  return {Text.begin(), std::to_chars(Text.begin(), Text.end(), Real).ptr};
}

std::string toString(const Dim3 &Size) {
  ArrayRef<int64_t> Shown = Size;
  while (Shown.size() > 1 && Shown.back() == 1)
    Shown = Shown.drop_back();
  return join(map_range(Shown, itostr), ",");
}

static Error parseDim3(StringRef Text, StringRef What,
                       std::optional<Dim3> &Into) {
  SmallVector<StringRef> Parts;
  Text.trim().trim("()[]").split(Parts, ',');
  Dim3 Size{1, 1, 1};
  bool Readable = Parts.size() <= Size.size();
  for (auto [Part, Extent] : zip(Parts, Size)) {
    std::optional<Scalar> Value = expectedToOptional(parseScalar(Part));
    std::optional<Integer> Whole = Value ? toInteger(*Value) : std::nullopt;
    // "1,024" is more likely a grouped number than two dimensions.
    Readable &= Whole && Whole->fitsInt64() &&
                !(Part.size() == 3 && Part.front() == '0' && isDigit(Part[1]));
    if (Readable && Whole)
      Extent = Whole->toInt64();
  }
  bool IsBlock = What == "block";
  if (!Readable)
    return inputError(What + " '" + Text +
                      "' is not X, X,Y or X,Y,Z in whole numbers");
  if (What == "cluster" &&
      (!isLaunchable(Size, false) || volume(Size) > MaxClusterBlocks))
    return inputError("cluster '" + Text +
                      "' cannot be launched: it has 1 to " +
                      Twine(MaxClusterBlocks) + " blocks");
  // AMD's limits are the widest. Those of the GPU are applied with the launch.
  if (!isLaunchable(Size, IsBlock, /*OnAmd=*/true))
    return inputError(What + " '" + Text +
                      "' cannot be launched: an axis has 1 to " +
                      Twine(IsBlock ? MaxBlock[0] : MaxGrid[0]) +
                      (IsBlock ? ", and 1024 threads in all" : ""));
  Into = Size;
  return Error::success();
}

Error LaunchShape::setGrid(StringRef Text) {
  return parseDim3(Text, "grid", Grid);
}

Error LaunchShape::setBlock(StringRef Text) {
  return parseDim3(Text, "block", Block);
}

Error LaunchShape::setCluster(StringRef Text) {
  return parseDim3(Text, "cluster", Cluster);
}

Error LaunchShape::setExtents(StringRef Key, StringRef Text) {
  if (Key == "grid")
    return setGrid(Text);
  return Key == "block" ? setBlock(Text) : setCluster(Text);
}

Error LaunchShape::setSharedBytes(StringRef Text) {
  std::optional<Scalar> Value = expectedToOptional(parseScalar(Text));
  std::optional<Integer> Whole = Value ? toInteger(*Value) : std::nullopt;
  if (!Whole || *Whole < 0 || *Whole > MaxSharedBytes)
    return inputError(
        "shared memory is a number of bytes such as 49152, not '" + Text + "'");
  SharedBytes = Whole->toInt64();
  return Error::success();
}

Error LaunchShape::setArg(StringRef ArgName, StringRef Text) {
  if (namesMapList(ArgName) && Text.contains(',')) {
    unsigned Index = 0;
    for (StringRef Part : split(Text.trim().trim("()[]"), ','))
      if (Error Wrong =
              setArg(ArgName.str() + "[" + utostr(Index++) + "]", Part))
        return Wrong;
    return Error::success();
  }
  Expected<Scalar> Value = parseScalar(Text);
  if (!Value && ArgName.ends_with(mapFieldSuffix(MapType))) {
    consumeError(Value.takeError());
    Expected<int64_t> Number = tensorElementNumber(Text.trim());
    Value = Number ? Expected<Scalar>(Integer(*Number)) : Number.takeError();
  }
  if (!Value)
    return inputError("argument '" + ArgName +
                      "': " + llvm::toString(Value.takeError()));
  Args[ArgName.str()] = *Value;
  return Error::success();
}

Error LaunchShape::setArg(StringRef Assignment) {
  auto [ArgName, Text] = Assignment.split('=');
  if (ArgName.trim().empty() || Text.empty())
    return inputError("expected NAME=VALUE, not '" + Assignment + "'");
  return setArg(ArgName.trim(), Text);
}

LaunchShape LaunchShape::over(const LaunchShape &Weaker) const {
  LaunchShape Merged = *this;
  if (Name.empty())
    Merged.Name = Weaker.Name;
  if (!Grid)
    Merged.Grid = Weaker.Grid;
  if (!Block)
    Merged.Block = Weaker.Block;
  if (!Cluster)
    Merged.Cluster = Weaker.Cluster;
  if (!SharedBytes)
    Merged.SharedBytes = Weaker.SharedBytes;
  Merged.Args.insert(Weaker.Args.begin(), Weaker.Args.end());
  return Merged;
}

} // namespace roofline
