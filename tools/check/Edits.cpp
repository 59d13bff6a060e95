#include "tools/check/Edits.h"

#include "support/Process.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

const Edits::Hunks &Edits::hunksOf(const std::string &File) {
  auto [Entry, IsNew] = Known.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  std::string Diff =
      expectedToOptional(
          outputOf({"git", "-C", In.Root, "--literal-pathspecs", "diff",
                    "--no-color", "--no-ext-diff", "--text", "--unified=0",
                    "--inter-hunk-context=0", "--merge-base",
                    "--end-of-options", Revision, "--", File}))
          .value_or("");
  // "@@ -3,2 +4,5 @@" has five new lines from the fourth. A count of 1 is left
  // out, and with one of 0, lines were deleted after that line.
  for (StringRef Line : split(Diff, '\n')) {
    StringRef Range = Line.split('+').second;
    unsigned First = 0, Count = 1;
    if (!Line.starts_with("@@ ") || Range.consumeInteger(10, First) ||
        (Range.consume_front(",") && Range.consumeInteger(10, Count)))
      continue;
    Entry->second.emplace_back(First, First + std::max(Count, 1U) - 1);
  }
  return Entry->second;
}

bool Edits::followBaseline() {
  if (!FollowBaseline)
    FollowBaseline =
        !errorToBool(outputOf({"git", "-C", In.Root, "--literal-pathspecs",
                               "ls-files", "--error-unmatch", In.BaselinePath})
                         .takeError()) &&
        hunksOf(In.BaselinePath).empty();
  return *FollowBaseline;
}

bool Edits::touch(const std::string &File, unsigned FirstLine,
                  unsigned LastLine) {
  return !File.empty() && followBaseline() &&
         any_of(hunksOf(File), [&](std::pair<unsigned, unsigned> Hunk) {
           return Hunk.first <= LastLine && FirstLine <= Hunk.second;
         });
}

} // namespace roofline
