#include "model/report/Labels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace roofline {

namespace {

/// A name taken apart at its outermost template arguments.
struct NameParts {
  explicit NameParts(StringRef Name) {
    int Depth = 0, Parentheses = 0;
    size_t Start = 0;
    for (auto [At, C] : enumerate(Name)) {
      Parentheses += (C == '(' ? 1 : 0) - (C == ')' ? 1 : 0);
      if (Depth == 0)
        Skeleton += C;
      if (C == '<' && ++Depth == 1) {
        Start = At + 1;
        Lists.emplace_back();
      } else if (Depth == 1 && (C == '>' || (C == ',' && Parentheses == 0))) {
        Lists.back().push_back(Name.slice(Start, At).trim());
        Start = At + 1;
      }
      Depth -= C == '>' && Depth > 0 ? 1 : 0;
    }
  }

  /// With a '<' in the place of each list.
  std::string Skeleton;
  std::vector<std::vector<StringRef>> Lists;
};

} // namespace

std::string withoutArguments(StringRef Name) {
  std::string Bare = NameParts(Name).Skeleton;
  std::erase(Bare, '<');
  return Bare;
}

static StringRef withoutNamespaces(StringRef Skeleton) {
  size_t Last = Skeleton
                    .take_until([](char C) {
                      return !isAlnum(C) && C != '_' && C != ':';
                    })
                    .rfind("::");
  return Last == StringRef::npos ? Skeleton : Skeleton.drop_front(Last + 2);
}

/// Each name with "..." for the arguments that all of its template have alike.
static std::vector<std::string> keepDifferences(ArrayRef<StringRef> Names) {
  std::vector<NameParts> Parts(Names.begin(), Names.end());
  std::map<std::string, std::vector<size_t>> Templates;
  for (auto [Index, Each] : enumerate(Parts))
    Templates[Each.Skeleton].push_back(Index);
  std::map<StringRef, int> Namesakes;
  for (const std::string &Skeleton : make_first_range(Templates))
    ++Namesakes[withoutNamespaces(Skeleton)];

  std::vector<std::string> Short(Names.size());
  for (const auto &[Whole, Members] : Templates) {
    StringRef Skeleton = Namesakes[withoutNamespaces(Whole)] > 1
                             ? StringRef(Whole)
                             : withoutNamespaces(Whole);
    for (size_t List = 0; List < Parts[Members[0]].Lists.size(); ++List) {
      auto [Before, After] = Skeleton.split('<');
      Skeleton = After;
      std::vector<std::vector<std::string>> Kept(Members.size());
      for (size_t Position = 0;; ++Position) {
        std::vector<StringRef> Column;
        for (size_t Member : Members) {
          ArrayRef<StringRef> Arguments = Parts[Member].Lists[List];
          Column.push_back(Position < Arguments.size() ? Arguments[Position]
                                                       : "");
        }
        if (count(Column, "") == std::ssize(Column))
          break;
        std::vector<std::string> Shown =
            all_equal(Column) ? std::vector<std::string>(Column.size(), "...")
                              : keepDifferences(Column);
        for (auto [Into, Next] : zip(Kept, Shown))
          if (!Next.empty() &&
              (Next != "..." || Into.empty() || Into.back() != Next))
            Into.push_back(Next);
      }
      for (auto [Member, Arguments] : zip(Members, Kept))
        Short[Member] += Before.str() + "<" + join(Arguments, ", ") + ">";
    }
    for (size_t Member : Members)
      Short[Member] += Skeleton;
  }
  return Short;
}

std::string parametersIn(const std::string &Symbol) {
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()))
    return "";
  std::unique_ptr<char, decltype(&std::free)> Text(
      Parts.getFunctionParameters(nullptr, nullptr), &std::free);
  return Text ? Text.get() : "";
}

static std::string cutShort(const std::string &Text, size_t Length) {
  return Text.size() <= Length ? Text : Text.substr(0, Length) + "...";
}

void labelKernels(ArrayRef<KernelInfo *> Kernels) {
  std::vector<StringRef> Names;
  for (const KernelInfo *Kernel : Kernels)
    Names.emplace_back(Kernel->DisplayName);
  for (auto [Kernel, Short] : zip(Kernels, keepDifferences(Names)))
    Kernel->Label = Kernel->DisplayName.size() <= LongName
                        ? Kernel->DisplayName
                        : cutShort(Short, 2 * LongName);

  // Each suffix is added where it tells namesakes apart.
  auto Distinguish = [&](function_ref<std::string(const KernelInfo &)> Suffix) {
    std::map<std::string, std::vector<KernelInfo *>> ByLabel;
    for (KernelInfo *Kernel : Kernels)
      ByLabel[Kernel->Label].push_back(Kernel);
    for (const auto &Alike : make_second_range(ByLabel)) {
      if (Alike.size() == 1)
        continue;
      SmallVector<std::string> Suffixes;
      for (const KernelInfo *Kernel : Alike)
        Suffixes.push_back(Suffix(*Kernel));
      if (!all_equal(Suffixes))
        for (auto [Kernel, Own] : zip(Alike, Suffixes))
          Kernel->Label += Own;
    }
  };
  Distinguish([](const KernelInfo &K) {
    return " (" + sys::path::filename(K.Where.File).str() + ")";
  });
  Distinguish([](const KernelInfo &K) {
    return " (" +
           sys::path::filename(sys::path::parent_path(K.Where.File)).str() +
           "/)";
  });
  Distinguish([](const KernelInfo &K) {
    return K.Captures.empty() ? cutShort(parametersIn(K.Symbol), LongName) : "";
  });
  std::map<std::string, unsigned> Met;
  Distinguish(
      [&](const KernelInfo &K) { return "/" + utostr(++Met[K.Label]); });
  for (KernelInfo *Kernel : Kernels)
    if (Kernel->Label == Kernel->DisplayName &&
        Kernel->Label.size() <= LongName)
      Kernel->Label.clear();
}

std::string spokenName(StringRef Input) {
  constexpr StringRef Wrappers[] = {
      "driver.m_functor_reducer.m_functor.",
      "driver.m_functor_reducer.m_reducer.m_functor.",
      "driver.m_functor.",
      "driver.",
      "loop_body.",
      "f0.f.",
      "f0.",
      "functor."};
  constexpr StringRef Handles[] = {".m_ptr.m_handle", ".m_map.m_impl_handle",
                                   ".m_iterator.m_iterator"};
  bool InLibrary = any_of(
      Wrappers, [&](StringRef Each) { return Input.consume_front(Each); });
  if (none_of(Handles,
              [&](StringRef Each) { return Input.consume_back(Each); }) &&
      InLibrary)
    std::ignore = Input.consume_back(".p") || Input.consume_back(".data");
  if (!Input.contains(".m_"))
    return Input.str();
  static const std::pair<Regex, StringRef> Members[] = {
      {Regex(R"(\.m_internal_implementation_private_member_data)"), ""},
      {Regex(R"(\.m_map\.exts\.m_vals\.m_dyn_vals\.vals\[([0-9])]$)"),
       R"(.extent(\1))"},
      {Regex(R"(\.m_map\.m_impl_offset\.m_dim\.N([0-9])$)"), R"(.extent(\1))"},
      {Regex(R"(\.m_map\.(padded_stride\..*|m_impl_offset\.m_stride)$)"),
       ".stride"}};
  std::string Name = Input.str();
  for (const auto &[Pattern, Spoken] : Members)
    Name = Pattern.sub(Spoken, Name);
  return Name;
}

bool isViewExtent(StringRef Name) {
  return Name.rsplit('.').second.starts_with("extent(") && Name.ends_with(")");
}

bool isLibrarysOwn(StringRef Input) {
  return Input.consume_front("driver.m_") && !Input.starts_with("functor") &&
         !Input.contains(".m_upper.") && Input != "policy.m_end" &&
         Input != "league_size";
}

} // namespace roofline
