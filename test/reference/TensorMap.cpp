#include "TensorMap.h"
#include "Scalar.h"

#include <cstring>

using namespace llvm;

namespace roofline::reference {
namespace {

struct TensorElement {
  StringRef Name;
  uint8_t Size;
  std::optional<Precision> Unit = std::nullopt;
};

/// In the order of PTX's numbers for them.
constexpr TensorElement TensorElements[] = {{"u8", 1},
                                            {"u16", 2},
                                            {"u32", 4},
                                            {"s32", 4},
                                            {"u64", 8},
                                            {"s64", 8},
                                            {"f16", 2, Precision::Fp16},
                                            {"f32", 4, Precision::Fp32},
                                            {"f32.ftz", 4, Precision::Fp32},
                                            {"f64", 8, Precision::Fp64},
                                            {"bf16", 2, Precision::Bf16},
                                            {"tf32", 4, Precision::Fp32}};

/// Tells a map from other data.
constexpr uint64_t MapSignature = 0x70616d726f736e74;

struct TensorMap {
  uint64_t Signature, Start;
  /// Of every dimension but the first.
  std::array<uint64_t, MaxTensorRank> Strides;
  std::array<uint32_t, MaxTensorRank> Extents, Box, Steps;
  uint8_t Rank, Element;

  uint64_t stride(size_t Axis) const {
    return Axis ? Strides[Axis - 1] : TensorElements[Element].Size;
  }
  /// The first dimension has no gaps, whatever its step.
  uint64_t step(size_t Axis) const { return Axis ? Steps[Axis] : 1; }
  uint64_t elementsAlong(size_t Axis) const {
    return divideCeil(Box[Axis], step(Axis));
  }
};
static_assert(sizeof(TensorMap) <= TensorMapSize);

using MapBytes = std::array<uint8_t, sizeof(TensorMap)>;

/// Leaves Sizes as they are if the list is not given. Returns whether all are
/// positive.
bool takeSizes(json::Object &Given, const std::string &Key,
               std::vector<uint64_t> &Sizes) {
  json::Path::Root Ignored;
  if (const json::Value *List = Given.get(Key);
      List && !fromJSON(*List, Sizes, Ignored))
    return false;
  Given.erase(Key);
  return !is_contained(Sizes, 0u);
}

TensorMap mapAt(uint64_t Address, Memory &Device) {
  MapBytes Bytes = {};
  if (Device.contains(Address, TensorMapSize))
    for (auto [I, Byte] : enumerate(Bytes))
      Byte = Device.inspect(Address + I);
  return std::bit_cast<TensorMap>(Bytes);
}

Error putMap(const TensorMap &Map, uint64_t Address, Memory &Device) {
  if (!Device.contains(Address, TensorMapSize))
    return createStringError("access outside any object");
  MapBytes Bytes;
  std::memcpy(Bytes.data(), &Map, sizeof(Map));
  for (auto [I, Byte] : enumerate(Bytes))
    Device.initialize(Address + I, 1, Byte);
  return Error::success();
}

/// The address of a box's nth element, unless that lies outside the tensor.
std::optional<uint64_t> elementOfBox(const TensorMap &Map,
                                     ArrayRef<uint64_t> Corner, uint64_t Nth) {
  uint64_t Address = Map.Start;
  for (auto [I, First] : enumerate(Corner)) {
    int64_t At =
        toSigned(First, 32) + int64_t(Nth % Map.elementsAlong(I) * Map.step(I));
    if (At < 0 || At >= Map.Extents[I])
      return std::nullopt;
    Address += At * Map.stride(I);
    Nth /= Map.elementsAlong(I);
  }
  return Address;
}

} // namespace

Error encodeTensorMap(const std::string &Name, json::Object &Given,
                      uint64_t Address, Memory &Device) {
  const TensorElement *Element =
      find_if(TensorElements, [&](const TensorElement &Row) {
        return Given.getString(Name + ".type") == Row.Name;
      });
  Given.erase(Name + ".type");
  std::vector<uint64_t> Extents, Box, Strides, Steps;
  if (Element == std::end(TensorElements) ||
      !takeSizes(Given, Name + ".extents", Extents) ||
      !takeSizes(Given, Name + ".box", Box) ||
      !takeSizes(Given, Name + ".strides", Strides) ||
      !takeSizes(Given, Name + ".steps", Steps) || Extents.empty() ||
      Extents.size() > MaxTensorRank || Box.size() != Extents.size() ||
      (!Strides.empty() && Strides.size() != Extents.size() - 1) ||
      (!Steps.empty() && Steps.size() != Extents.size()))
    return createStringError("give the type, extents and box of '" + Name +
                             "' in \"args\", for one to five dimensions");

  TensorMap Map{.Signature = MapSignature,
                .Start = Device.allocate(Space::Global, std::nullopt),

                .Rank = uint8_t(Extents.size()),
                .Element = uint8_t(Element - TensorElements)};
  for (size_t I = 0; I < Extents.size(); ++I) {
    if (I > 0)
      Map.Strides[I - 1] =
          Strides.empty() ? Map.stride(I - 1) * Extents[I - 1] : Strides[I - 1];
    Map.Extents[I] = Extents[I];
    Map.Steps[I] = Steps.empty() ? 1 : Steps[I];
    Map.Box[I] = Box[I];
  }
  return putMap(Map, Address, Device);
}

Error setMapField(uint64_t Address, MapField Field, uint64_t Axis,
                  uint64_t Value, Memory &Device) {
  if (Axis >= MaxTensorRank ||
      (Field == MapField::Type && Value >= std::size(TensorElements)))
    return createStringError("no such axis or type");
  TensorMap Map = mapAt(Address, Device);
  Map.Signature = MapSignature;
  switch (Field) {
  case MapField::Address:
    Map.Start = Value;
    break;
  case MapField::Rank:
    Map.Rank = Value + 1;
    break;
  case MapField::Type:
    Map.Element = Value;
    break;
  case MapField::Box:
    Map.Box[Axis] = Value;
    break;
  case MapField::Extent:
    Map.Extents[Axis] = Value;
    break;
  case MapField::Stride:
    Map.Strides[Axis] = Value;
    break;
  case MapField::Step:
    Map.Steps[Axis] = Value;
    break;
  }
  return putMap(Map, Address, Device);
}

Error copyMap(uint64_t To, uint64_t From, Memory &Device) {
  return putMap(mapAt(From, Device), To, Device);
}

Expected<uint64_t> copyBox(const BoxCopy &Copy, Memory &Device,
                           Flops &Counted) {
  TensorMap Map = mapAt(Copy.MapAddress, Device);
  if (Map.Signature != MapSignature || Map.Rank != Copy.Corner.size())
    return createStringError("no tensor map of this rank");
  const TensorElement &Element = TensorElements[Map.Element];
  uint64_t Size = Element.Size, Elements = 1;
  for (size_t I = 0; I < Map.Rank; ++I)
    Elements *= Map.elementsAlong(I);
  BoxAction Action = Copy.Action;
  if (Action != BoxAction::Prefetch &&
      !Device.contains(Copy.SharedAddress, Elements * Size))
    return createStringError("access outside any object");

  for (uint64_t Nth = 0; Nth < Elements; ++Nth) {
    uint64_t Shared = Copy.SharedAddress + Nth * Size;
    std::optional<uint64_t> Global = elementOfBox(Map, Copy.Corner, Nth);
    if (Global && !Device.contains(*Global, Size))
      return createStringError("access outside any object");
    uint64_t Value = 0;
    if (Global && Action != BoxAction::Store)
      Value = Device.load(*Global, Size, /*IsFloat=*/false);
    if (Action == BoxAction::Load) {
      Device.store(Shared, Size, Value);
    } else if (Action != BoxAction::Prefetch) {
      Value = Device.load(Shared, Size, /*IsFloat=*/false);
      if (Global)
        Device.store(*Global, Size, Value);
    }
    if (Global && Action == BoxAction::Add && Element.Unit)
      ++Counted[size_t(*Element.Unit)];
  }
  return Elements * Size;
}

} // namespace roofline::reference
