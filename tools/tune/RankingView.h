#ifndef ROOFLINE_TOOLS_TUNE_RANKINGVIEW_H
#define ROOFLINE_TOOLS_TUNE_RANKINGVIEW_H

#include "tools/tune/Variants.h"

namespace roofline {

struct Ranking {
  std::string GpuName;
  /// The fastest first; there is at least one.
  std::vector<Variant> Ranked;
  std::vector<Variant> Skipped;
};

/// The \p Shown fastest, and a line for each reason to skip.
void printRanking(const Ranking &Result, size_t Shown, llvm::raw_ostream &Out);
void writeRankingJson(const Ranking &Result, llvm::raw_ostream &Out);

/// "TILE=16 block 32,8".
std::string describeVariant(const Variant &Each);

} // namespace roofline

#endif
