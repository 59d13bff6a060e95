#include "tools/tune/Expression.h"

#include "model/Launch.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {
namespace {

class SizeParser {
public:
  SizeParser(StringRef Text, const std::map<std::string, std::string> &Names)
      : Rest(Text), Names(Names) {}

  std::string list() {
    std::string Numbers = sum().str();
    while (take(","))
      Numbers += "," + sum().str();
    if (!Rest.trim().empty())
      refuse("'" + Rest.trim().str() + "' is left over");
    return Numbers;
  }

  std::string Fault;

private:
  bool take(StringRef Sign) {
    Rest = Rest.ltrim();
    return Fault.empty() && Rest.consume_front(Sign);
  }

  Integer refuse(const std::string &Why) {
    if (Fault.empty())
      Fault = Why;
    return 1;
  }

  Integer sum() {
    for (Integer Value = product();;) {
      if (take("+"))
        Value += product();
      else if (take("-"))
        Value -= product();
      else
        return Value;
    }
  }

  Integer product() {
    for (Integer Value = factor();;) {
      if (take("*")) {
        Value *= factor();
      } else if (take("/")) {
        Integer Divisor = factor();
        Value = Divisor > 0 ? Integer(ceilDiv(Value, Divisor))
                            : refuse("it divides by " + Divisor.str());
      } else {
        return Value;
      }
    }
  }

  Integer factor() {
    if (take("(")) {
      Integer Value = sum();
      return take(")") ? Value : refuse("a ')' is missing");
    }
    std::string Word = Rest.take_while([](char C) {
                             return isAlnum(C) || C == '_' || C == '.';
                           })
                           .str();
    Rest = Rest.drop_front(Word.size());
    auto Named = Names.find(Word);
    std::optional<Scalar> Value = expectedToOptional(
        parseScalar(Named == Names.end() ? Word : Named->second));
    if (std::optional<Integer> Whole = Value ? toInteger(*Value) : std::nullopt)
      return *Whole;
    return refuse(Word.empty() ? "a number is missing"
                               : "'" + Word +
                                     "' is no whole number, and no -D or --arg "
                                     "gives it one");
  }

  StringRef Rest;
  const std::map<std::string, std::string> &Names;
};

} // namespace

Expected<std::string>
evaluateSizes(StringRef Text, const std::map<std::string, std::string> &Names) {
  // Brackets nest by recursion.
  constexpr size_t MaxLength = 1000;
  if (Text.size() > MaxLength)
    return inputError("a size has at most " + Twine(MaxLength) + " characters");
  SizeParser Parser(Text, Names);
  std::string Numbers = Parser.list();
  if (!Parser.Fault.empty())
    return inputError("cannot work out '" + Text + "': " + Parser.Fault);
  return Numbers;
}

} // namespace roofline
