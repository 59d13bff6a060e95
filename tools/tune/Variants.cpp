#include "tools/tune/Variants.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

constexpr size_t MostVariants = 10000;

Expected<std::vector<Variant>> combine(ArrayRef<std::string> Macros,
                                       ArrayRef<std::string> Blocks) {
  std::vector<Variant> All(1);
  auto Multiply = [&](ArrayRef<StringRef> Choices, auto Set) -> Error {
    if (All.size() * Choices.size() > MostVariants)
      return inputError("that makes more than " + Twine(MostVariants) +
                        " variants; give fewer values");
    for (const Variant &Before : std::exchange(All, {}))
      for (StringRef Choice : Choices)
        Set(All.emplace_back(Before), Choice.str());
    return Error::success();
  };
  std::set<StringRef> Named;
  for (StringRef Text : Macros) {
    StringRef Name = Text.split('=').first.trim();
    SetVector<StringRef> Values;
    for (StringRef Value : split(Text.split('=').second, ','))
      if (!Value.trim().empty())
        Values.insert(Value.trim());
    if (Name.empty() || Values.empty() ||
        !all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
      return inputError("-D takes NAME=VALUE,VALUE,..., not '" + Text + "'");
    if (!Named.insert(Name).second)
      return inputError("-D gives '" + Name + "' twice; list its values once");
    if (Error Wrong =
            Multiply(Values.getArrayRef(), [&](Variant &Into, std::string To) {
              Into.Macros.emplace_back(Name, std::move(To));
            }))
      return Wrong;
  }
  if (!Blocks.empty())
    if (Error Wrong = Multiply(
            SetVector<StringRef>(Blocks.begin(), Blocks.end()).getArrayRef(),
            [](Variant &Into, std::string To) { Into.Block = std::move(To); }))
      return Wrong;
  return All;
}

std::vector<std::string> usualBlocks(const Dim3 &Current) {
  constexpr int64_t Fewest = 32, Narrowest = 8;
  std::vector<std::string> Blocks{toString(Current)};
  if (Current[1] == 1 && Current[2] == 1) {
    for (int Threads : {32, 64, 96, 128, 192, 256, 384, 512, 768, 1024})
      Blocks.push_back(itostr(Threads));
    return Blocks;
  }
  for (int64_t X = Narrowest; X <= MaxBlockThreads / 4; X *= 2)
    for (int64_t Y = 1; X * Y * Current[2] <= MaxBlockThreads; Y *= 2)
      if (X * Y * Current[2] >= Fewest)
        Blocks.push_back(toString(Dim3{X, Y, Current[2]}));
  return Blocks;
}

} // namespace roofline
