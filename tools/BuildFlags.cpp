#include "tools/BuildFlags.h"

#include "tools/Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace roofline {

std::string absolutePath(StringRef Path, StringRef Directory) {
  namespace fs = std::filesystem;
  fs::path Whole = fs::absolute(
      fs::path(Directory.empty() ? "." : Directory.str()) / Path.str());
  // After a link, ".." is not where it seems to be.
  std::error_code Failure;
  if (is_contained(Whole, ".."))
    if (fs::path Real = fs::canonical(Whole, Failure);
        !Failure && !fs::equivalent(Real, Whole.lexically_normal(), Failure))
      return Real;
  std::string Normal = Whole.lexically_normal();
  return Normal.size() > 1 ? StringRef(Normal).rtrim('/').str() : Normal;
}

std::string realPath(StringRef Path) {
  std::error_code Failure;
  std::string Whole = absolutePath(Path),
              Real = std::filesystem::weakly_canonical(Whole, Failure);
  return Failure ? Whole : Real;
}

namespace {

/// A separate value may also follow an equals sign; an attached one, nothing.
enum class Takes : uint8_t { None, Separate, Attached };
enum class Action : uint8_t {
  Paths,
  Values,
  Language,
  Architectures,
  HostFlags,
  Toolkit,
  Replace,
  Keep,
  IfTrue,
  IfFalse,
  IfPerThread,
  Routine,
  Drop,
  DropInCommand
};

struct Flag {
  StringRef Spellings;
  Takes Value;
  Action Does;
  StringRef ForClang;
};

constexpr Flag Flags[] = {
#define FLAG(Spellings, Value, Does, ForClang)                                 \
  {Spellings, Takes::Value, Action::Does, ForClang},
#include "tools/BuildFlags.def"
};

/// Takes the flag off the front of \p Word.
const Flag *lookUp(StringRef &Word) {
  static const StringMap<const Flag *> Known = [] {
    StringMap<const Flag *> BySpelling;
    for (const Flag &Each : Flags)
      for (StringRef Spelling : split(Each.Spellings, ' '))
        BySpelling[Spelling] = &Each;
    return BySpelling;
  }();
  if (const Flag *Whole = Known.lookup(Word)) {
    Word = "";
    return Whole;
  }
  if (const Flag *Named = Known.lookup(Word.split('=').first);
      Named && Named->Value != Takes::None) {
    Word = Word.split('=').second;
    return Named;
  }
  for (const Flag &Each : Flags)
    if (Each.Value == Takes::Attached &&
        Word.consume_front(Each.Spellings.split(' ').first))
      return &Each;
  return nullptr;
}

/// At commas, unless those are escaped or in quotes.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  for (bool InQuotes = false; !List.empty(); List = List.drop_front()) {
    InQuotes ^= List[0] == '"';
    if (List.starts_with("\\,"))
      List = List.drop_front();
    else if (List[0] == ',' && !InQuotes) {
      Items.emplace_back();
      continue;
    }
    Items.back() += List[0];
  }
  erase(Items, "");
  return Items;
}

class Translator {
public:
  Translator(StringRef Directory, bool IsNvcc, bool IsTyped)
      : Directory(Directory), IsNvcc(IsNvcc), IsTyped(IsTyped) {}

  void read(ArrayRef<std::string> Words) {
    while (!Words.empty()) {
      StringRef Value = Words[0];
      const Flag *Found = lookUp(Value);
      bool TakesNext = Found && Found->Value != Takes::None && Value.empty() &&
                       Words.size() > 1;
      ArrayRef<std::string> Written = Words.take_front(TakesNext ? 2 : 1);
      Words = Words.drop_front(Written.size());
      if (Found && !(IsTyped && Found->Does == Action::DropInCommand))
        apply(*Found, TakesNext ? Written[1] : Value, Written);
      else if (IsTyped &&
               !StringRef(Written[0]).starts_with("-Wno-deprecated-gpu"))
        append_range(Result.ForClang, Written);
      else if (StringRef(Written[0]).starts_with("-"))
        Result.Dropped.push_back(Written[0]);
    }
  }

  void addOnce(std::string Word) {
    if (!is_contained(Result.ForClang, Word))
      Result.ForClang.push_back(std::move(Word));
  }

  BuildFlags Result;

private:
  void addArchitectures(StringRef Text, ArrayRef<std::string> Written) {
    SmallVector<StringRef> Parts;
    SplitString(Text, Parts, "=,[]\"\\");
    bool HasAny = false;
    for (StringRef Part : Parts)
      if (Part.consume_front("sm_") || Part.consume_front("compute_") ||
          Part.consume_front("lto_")) {
        addOnce("--cuda-gpu-arch=sm_" + Part.str());
        HasAny = true;
      }
    if (!HasAny)
      Result.Dropped.push_back(join(Written, " "));
  }

  void apply(const Flag &Found, StringRef Value,
             ArrayRef<std::string> Written) {
    switch (Found.Does) {
    case Action::Paths:
    case Action::Values:
      for (const std::string &Item :
           IsNvcc ? splitList(Value) : std::vector{Value.str()})
        Result.ForClang.push_back(
            Found.ForClang.str() +
            (Found.Does == Action::Paths ? locate(Found, Item) : Item));
      return;
    case Action::Language:
      Result.NamesCuda = Value == "cu" || Value == "cuda";
      return;
    case Action::Architectures:
      return addArchitectures(Value, Written);
    case Action::HostFlags: {
      SmallVector<StringRef> Parts;
      SplitString(Value, Parts, ", ");
      Translator Host(Directory, false, false);
      Host.read(std::vector<std::string>(Parts.begin(), Parts.end()));
      // The host's own floating-point flags say nothing of the device's.
      for (std::string &Word : Host.Result.ForClang)
        (Word == "-ffast-math" || Word.starts_with("-ffp-") ? Result.Dropped
                                                            : Result.ForClang)
            .push_back(std::move(Word));
      return append_range(Result.Dropped, Host.Result.Dropped);
    }
    case Action::Toolkit:
      // The database may come from a machine with the toolkit elsewhere.
      if (IsTyped || isToolkit(absolutePath(Value, Directory)))
        return addOnce(
            Found.ForClang.str() +
            (IsTyped ? Value.str() : absolutePath(Value, Directory)));
      break;
    case Action::Keep:
      return addOnce(Written[0]);
    case Action::Replace:
      return addOnce(Found.ForClang.str());
    case Action::IfTrue:
    case Action::IfFalse:
    case Action::IfPerThread:
      if (Value == (Found.Does == Action::IfTrue    ? "true"
                    : Found.Does == Action::IfFalse ? "false"
                                                    : "per-thread"))
        addOnce(Found.ForClang.str());
      return;
    case Action::Routine:
      return;
    case Action::Drop:
    case Action::DropInCommand:
      break;
    }
    Result.Dropped.push_back(join(Written, " "));
  }

  /// A file to include may be left to the search path.
  std::string locate(const Flag &Found, StringRef Path) const {
    std::string Whole = absolutePath(Path.trim('"'), Directory);
    return Found.ForClang == "-include" && !sys::fs::exists(Whole) ? Path.str()
                                                                   : Whole;
  }

  StringRef Directory;
  bool IsNvcc, IsTyped;
};

} // namespace

BuildFlags translateCommand(ArrayRef<std::string> Words, StringRef Directory) {
  const auto *Nvcc = find_if(Words, [](StringRef Word) {
    return !Word.starts_with("-") &&
           sys::path::stem(Word).starts_with("nvcc") &&
           sys::path::extension(Word).empty();
  });
  Translator Command(Directory, Nvcc != Words.end(), false);
  Command.read(Nvcc == Words.end() ? Words : ArrayRef(Nvcc, Words.end()));
  if (Nvcc != Words.end() && sys::path::is_absolute(*Nvcc))
    if (StringRef Root = sys::path::parent_path(sys::path::parent_path(*Nvcc));
        Root != "/usr" && isToolkit(Root))
      Command.addOnce("--cuda-path=" + Root.str());
  return std::move(Command.Result);
}

BuildFlags translateFlags(ArrayRef<std::string> Words) {
  Translator Typed("", false, true);
  Typed.read(Words);
  return std::move(Typed.Result);
}

} // namespace roofline
