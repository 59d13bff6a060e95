#include "engine/TritonEntry.h"

#include "passes/target/nvptx/Cubin.h"
#include "support/Json.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace roofline {

static bool fromJSON(const json::Value &V, TritonEntry::Descriptor &Into,
                     json::Path At) {
  json::ObjectMapper Map(V, At);
  if (!Map || !Map.map("elem_type", Into.Element) ||
      !Map.map("block_size", Into.Box))
    return false;
  Into.Element = driverTypeOf(Into.Element);
  return true;
}

static bool fromJSON(const json::Value &V, TritonEntry &Into, json::Path At) {
  constexpr int FirstSpecificArch = 90;
  json::ObjectMapper Map(V, At);
  std::optional<std::vector<TritonEntry::Descriptor>> Descriptors;
  if (!Map || !Map.map("name", Into.Name) || !Map.map("hash", Into.Hash) ||
      !Map.map("shared", Into.SharedBytes) ||
      !Map.map("constants", Into.Constants) ||
      !Map.map("tensordesc_meta", Descriptors))
    return false;
  if (Into.SharedBytes.value_or(0) < 0) {
    At.field("shared").report("expected a number of bytes");
    return false;
  }
  Into.Descriptors = Descriptors.value_or(Into.Descriptors);
  const json::Object &Whole = *V.getAsObject();
  for (StringRef Option : {"num_warps", "num_stages"})
    if (std::optional<int64_t> Value = Whole.getInteger(Option))
      Into.Options.push_back((Option + "=" + Twine(*Value)).str());
  if (const json::Object *For = Whole.getObject("target"))
    if (std::optional<int64_t> Capability = For->getInteger("arch"))
      Into.Arch = "sm_" + itostr(*Capability) +
                  (*Capability >= FirstSpecificArch ? "a" : "");
  return true;
}

static std::vector<TritonEntry::Declared> parametersInMlir(StringRef Text) {
  StringRef Signature = Text.split("tt.func public @").second.split('\n').first;
  Regex Parameter(
      R"(%([-[:alnum:]_.$]+):( i[0-9]+ \{tt\.divisibility = ([0-9]+))?)");
  std::vector<TritonEntry::Declared> Names;
  for (SmallVector<StringRef> Parts; Parameter.match(Signature, &Parts);
       Signature = Signature.substr(Parts[0].end() - Signature.begin()))
    Names.push_back({Parts[1].str(), Parts[3].str()});
  return Names;
}

/// The cache does not keep a kernel's constants, but its first tiles show them.
static std::vector<std::string> tilesLoadedIn(StringRef Text) {
  constexpr size_t MostTiles = 3;
  Regex Load(
      R"(tt\.(descriptor_)?load .*tensor<([0-9x]+)(!tt\.ptr<)?([[:alnum:]]+))");
  std::vector<std::string> Tiles;
  for (StringRef Line : split(Text, '\n'))
    if (SmallVector<StringRef> Parts; Tiles.size() < MostTiles &&
                                      Line.contains("load ") &&
                                      Load.match(Line, &Parts))
      if (std::string Tile = (Parts[2] + Parts[4]).str();
          !is_contained(Tiles, Tile))
        Tiles.push_back(Tile);
  return Tiles;
}

Expected<TritonEntry> TritonEntry::beside(StringRef IrPath) {
  std::string Stem =
      IrPath.drop_back(sys::path::extension(IrPath).size()).str();
  TritonEntry Entry;
  if (auto Json = MemoryBuffer::getFile(Stem + ".json"))
    if (Error Wrong =
            parseJson<TritonEntry>((*Json)->getBuffer(), "").moveInto(Entry))
      return inputError("this is not Triton's description of a kernel: " +
                            llvm::toString(std::move(Wrong)),
                        {Stem + ".json"});
  // A kernel in Gluon has no .ttir.
  auto Mlir = MemoryBuffer::getFile(
      Stem + (sys::fs::exists(Stem + ".ttir") ? ".ttir" : ".ttgir"));
  StringRef Text = Mlir ? (*Mlir)->getBuffer() : "";
  Entry.Parameters = parametersInMlir(Text);
  if (!Entry.Constants)
    Entry.Constants = tilesLoadedIn(Text);
  if (auto Cubin = MemoryBuffer::getFile(Stem + ".cubin"))
    Entry.Assembled = resourcesInCubin(**Cubin, Entry.Name);
  for (StringRef Extension : Extensions)
    if (sys::fs::exists(Stem + Extension))
      Entry.Files.push_back(Stem + Extension.str());
  return Entry;
}

/// As the recorder of a script's launches names it.
static std::string symbolOf(const TritonEntry &Entry) {
  constexpr size_t HashDigits = 8;
  return Entry.Name + "-" + Entry.Hash.substr(0, HashDigits);
}

void TritonEntry::name(Function &Kernel) const {
  // Triton appends pointers to its scratch memory.
  if (Parameters.size() <= Kernel.arg_size())
    for (auto [Parameter, Own] : zip(Kernel.args(), Parameters)) {
      Parameter.setName(Own.Name);
      if (!Own.Multiple.empty())
        Parameter.addAttr(Attribute::get(Kernel.getContext(), MultipleAttribute,
                                         Own.Multiple));
    }
  if (Kernel.getName() == Name)
    Kernel.setName(symbolOf(*this));
}

void TritonEntry::complete(SourceKernel &Kernel) const {
  if (Kernel.Body->getName() != symbolOf(*this))
    return;
  Kernel.Report.Name = Name;
  SetVector<StringRef> Shown;
  for (const std::string &Each : concat<const std::string>(
           Constants ? ArrayRef(*Constants) : ArrayRef<std::string>(), Options))
    Shown.insert(Each);
  Kernel.Report.DisplayName = Name + "<" + join(Shown, ", ") + ">";
  Kernel.Assembled = Assembled;
  LaunchPlan &Site = Kernel.Sites.front();
  if (SharedBytes)
    Site.SharedBytes = constantSize(Integer(*SharedBytes));
  Site.OptIn.Bytes = SharedBytes;
  auto Maps = make_filter_range(Kernel.Parameters, [](const KernelInput &Each) {
    return Each.InMap && Each.InMap->Field == MapData;
  });
  for (auto [Data, Fixed] : zip(Maps, Descriptors)) {
    std::string Map = Data.Holder->getName().str();
    Site.Args[Map + mapFieldSuffix(MapType)] =
        constantSize(Integer(Fixed.Element));
    for (auto [Axis, Side] :
         enumerate(reverse(ArrayRef(Fixed.Box).take_back(MaxTensorRank))))
      Site.Args[Map + mapFieldSuffix(MapBox + Axis)] =
          constantSize(Integer(Side));
  }
}

} // namespace roofline
