#include "tools/clangd/Results.h"

#include "model/Minimum.h"
#include "model/rules/Describe.h"
#include "support/Units.h"
#include "tools/analyze/TextView.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

static bool isInName(char C) { return isAlnum(C) || C == '_' || !isASCII(C); }

static void describe(const KernelReport &Kernel, const LaunchReport &Launch,
                     StringRef GpuName, raw_ostream &Out) {
  Out << printable(describeVerdict(Kernel, Launch, GpuName)) << '\n';
  std::vector<Row> Rows = detailsOf(Kernel, Launch);
  if (Launch.Result.Bound != Boundedness::Unknown) {
    Roof Lowest = Launch.lowestRoof();
    Rows.insert(
        Rows.begin(),
        {{"  limiter", describeLimiter(Lowest.Name).str() + ": at least " +
                           withUnit(minimumSeconds(Launch), "s")},
         {"  DRAM", amount(Launch.Work.DramBytes, "B")}});
  }
  printTable(Rows, "ll", Out);
}

std::string Results::hoverText(lsp::Position At) {
  StringRef Line = File->line(At.line);
  size_t Begin = File->bytesBefore(At, Editor.Units);
  while (Begin > 0 && isInName(Line[Begin - 1]))
    --Begin;
  StringRef Name = Line.substr(Begin).take_while(isInName);
  auto IsOnLine = [&](const Location &Where) {
    return Where.Line == static_cast<unsigned>(At.line) + 1 && isHere(Where);
  };

  // A lambda has no name, so all up to its parameters stands for it.
  auto IsInHead = [&](const Location &Where) {
    return !Line.slice(Where.Column - 1, Begin).contains('(');
  };

  using Launches =
      std::vector<std::pair<const KernelReport *, const LaunchReport *>>;
  Launches AtDefinition, AtSite, ByName;
  for (const KernelReport &Kernel : Found.Kernels)
    for (const LaunchReport &Launch : Kernel.Launches)
      if (IsOnLine(Kernel.Where) &&
          (Kernel.Captures.empty()
               ? Kernel.Where.Column == Begin + 1
               : Kernel.Where.Column <= Begin + 1 && IsInHead(Kernel.Where)))
        AtDefinition.emplace_back(&Kernel, &Launch);
      else if (Kernel.Name == Name)
        (IsOnLine(Launch.Call.Origin) ? AtSite : ByName)
            .emplace_back(&Kernel, &Launch);
  // Elsewhere the name may be a variable's.
  if (!Line.substr(Begin + Name.size()).ltrim().starts_with("<") ||
      !Line.substr(Begin).contains("<<<"))
    ByName.clear();
  const Launches &Meant = !AtDefinition.empty() ? AtDefinition
                          : !AtSite.empty()     ? AtSite
                                                : ByName;

  constexpr size_t MostShown = 4;
  std::string Text;
  raw_string_ostream Out(Text);
  ListSeparator BlankLine("\n");
  for (auto [Kernel, Launch] : ArrayRef(Meant).take_front(MostShown))
    describe(*Kernel, *Launch, Found.GpuName, Out << BlankLine);
  if (Meant.size() > MostShown)
    Out << "\n'roofline analyze' shows the other launches.\n";
  return Text;
}

} // namespace roofline
