#include "tools/clangd/Results.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

Results::Results(std::shared_ptr<const Document> File, Report Found,
                 Documents Open, Features Editor)
    : File(std::move(File)), Found(std::move(Found)), Open(std::move(Open)),
      Editor(Editor) {
  // As in the compiler, instantiations and callers share a finding. One in a
  // header is shown at the kernel that runs into it.
  std::set<std::tuple<Location, Location, StringRef, StringRef>> Seen;
  for (const KernelReport &Kernel : this->Found.Kernels)
    for (const Finding &F : Kernel.Findings)
      if (const Location &At = isHere(F.Where) ? F.Where : Kernel.Where;
          isHere(At) &&
          Seen.emplace(At, F.Where, F.Rule,
                       F.Where == Kernel.Where ? StringRef(Kernel.Name) : "")
              .second)
        Findings.push_back({&F, &Kernel, At});
}

const Document &Results::documentOf(const Location &Where) {
  std::shared_ptr<const Document> &Known = ByName[Where.File];
  if (!Known)
    Known = documentAt(Where.File, Open);
  return *Known;
}

bool Results::isHere(const Location &Where) {
  return Where.Line != 0 && documentOf(Where).RealPath == File->RealPath;
}

lsp::Position Results::positionOf(const Location &Where) {
  return documentOf(Where).positionOf(std::max(Where.Line, 1U) - 1,
                                      std::max(Where.Column, 1U) - 1,
                                      Editor.Units);
}

lsp::Range Results::tokenAt(const Location &Where) {
  Location End = Where;
  End.Column = std::max(End.Column, 1U);
  StringRef Rest = documentOf(Where)
                       .line(std::max(Where.Line, 1U) - 1)
                       .substr(End.Column - 1);
  bool IsNumber = !Rest.empty() && isDigit(Rest[0]);
  End.Column += std::max<size_t>(1, Rest.take_while([&](char C) {
                                          return isAlnum(C) || C == '_' ||
                                                 !isASCII(C) ||
                                                 (IsNumber && C == '.');
                                        })
                                        .size());
  return {positionOf(Where), positionOf(End)};
}

} // namespace roofline
