#include "tools/import/Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>

using namespace llvm;

namespace roofline {

/// Without the spaces and apostrophes that some locales group digits by.
static SmallString<32> withoutSpaces(StringRef Text) {
  constexpr StringRef Spaces[] = {" ",      "'",      "\u00A0", "\u202F",
                                  "\u2009", "\u2019", "\xA0"};
  SmallString<32> Bare;
  while (!Text.empty()) {
    StringRef Rest = Text;
    bool Groups =
        !isDigit(Text[0]) && !Bare.empty() &&
        any_of(Spaces, [&](StringRef S) { return Rest.consume_front(S); }) &&
        Rest.take_while(isDigit).size() == 3;
    if (!Groups)
      Bare.push_back(Text[0]);
    Text = Groups ? Rest : Text.drop_front();
  }
  return Bare;
}

/// India has groups of two before the last three.
static bool isGrouped(StringRef Whole, char Mark) {
  SmallVector<StringRef> Groups;
  Whole.split(Groups, Mark);
  return Groups.size() == 1 ||
         (!Groups[0].empty() && Groups[0].size() <= 3 && Groups[0][0] != '0' &&
          Groups.back().size() == 3 &&
          all_of(drop_begin(Groups),
                 [](StringRef G) { return G.size() == 2 || G.size() == 3; }));
}

static std::optional<double> valueOf(StringRef Text, char Decimal) {
  char Group = Decimal == '.' ? ',' : '.';
  StringRef Whole = Text.take_until(
      [&](char C) { return C == Decimal || toLower(C) == 'e'; });
  if (!isGrouped(Whole, Group) || Text.substr(Whole.size()).contains(Group))
    return std::nullopt;
  SmallString<32> Plain;
  for (char C : Text)
    if (C != Group)
      Plain.push_back(C == Decimal ? '.' : C);
  double Value = 0;
  auto [End, Fault] = std::from_chars(Plain.begin(), Plain.end(), Value);
  return Fault == std::errc() && End == Plain.end() ? std::optional(Value)
                                                    : std::nullopt;
}

std::optional<Spelled> readNumber(StringRef Text) {
  constexpr size_t MostCharacters = 64, ScaledDecimals = 6;
  Text.consume_front("+");
  if (Text.empty() || Text.size() > MostCharacters ||
      !(isDigit(Text[0]) || Text[0] == '.' || Text[0] == ','))
    return std::nullopt;
  SmallString<32> Bare = withoutSpaces(Text);
  size_t Last = Bare.find_last_of(".,");
  char Mark = Last == StringRef::npos ? '.' : Bare[Last],
       Other = Mark == '.' ? ',' : '.';
  Spelled Number{valueOf(Bare, Mark)};
  if (Last != StringRef::npos) {
    Number.AsWhole = Bare.find_first_of("eE") == StringRef::npos
                         ? valueOf(Bare, Other)
                         : std::nullopt;
    Number.Mark = Number.AsFraction ? Mark : Other;
    Number.HasSixDecimals =
        Mark == '.' && Bare.size() - Last - 1 == ScaledDecimals;
  }
  if (!Number.AsFraction && !Number.AsWhole)
    return std::nullopt;
  return Number;
}

bool isMissing(StringRef Text) {
  constexpr StringRef Words[] = {"",     "n/a",  "na",         "nan",
                                 "-nan", "-",    "none",       "-nan(ind)",
                                 "#n/a", "null", "<overflow>", "<invalid>"};
  Text.consume_front("(!) ");
  return any_of(Words, [&](StringRef W) { return Text.equals_insensitive(W); });
}

void MarkEvidence::add(StringRef Cell) {
  std::optional<Spelled> Number = readNumber(Cell);
  if (Number && Number->Mark != 0 && !Number->isAmbiguous())
    (Number->HasSixDecimals ? SixDecimals
     : Number->Mark == '.'  ? Point
                            : Comma) = true;
}

char MarkEvidence::decimalMark() const {
  if (Point != Comma)
    return Point ? '.' : ',';
  return !Point && SixDecimals ? '.' : 0;
}

} // namespace roofline
