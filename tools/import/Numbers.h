#ifndef ROOFLINE_TOOLS_IMPORT_NUMBERS_H
#define ROOFLINE_TOOLS_IMPORT_NUMBERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace roofline {

/// A number as some locale spells it.
struct Spelled {
  /// What it is if its last mark is the decimal one, and if that groups digits.
  /// Only 1.234 and 1,234 can be both.
  std::optional<double> AsFraction, AsWhole;
  /// '.' or ',': the mark in doubt, or else the decimal mark that this spelling
  /// implies. 0 if it has none.
  char Mark = 0;
  /// ncu prints scaled values with a point and six decimals in any locale.
  bool HasSixDecimals = false;

  bool isAmbiguous() const { return AsFraction && AsWhole; }
  double value() const { return AsFraction ? *AsFraction : *AsWhole; }
};

/// Nothing if \p Text is not a number that is zero or more.
std::optional<Spelled> readNumber(llvm::StringRef Text);

/// Whether it is empty, or one of the profilers' words for no value.
bool isMissing(llvm::StringRef Text);

/// Finds a file's decimal mark from the numbers that leave no doubt.
class MarkEvidence {
public:
  void add(llvm::StringRef Cell);
  /// 0 if there is no evidence, or it points both ways.
  char decimalMark() const;

private:
  bool Point = false, Comma = false, SixDecimals = false;
};

} // namespace roofline

#endif
