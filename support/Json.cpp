#include "support/Json.h"

#include "support/Input.h"

using namespace llvm;

namespace roofline {

Expected<json::Value> parseJson(StringRef Text) {
  constexpr int64_t MaxDepth = 256;
  Text.consume_front("\xEF\xBB\xBF");
  int64_t Depth = 0;
  bool IsInString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"')
      IsInString = !IsInString;
    else if (IsInString)
      At += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > MaxDepth)
      return inputError("brackets are nested deeper than the limit of " +
                        Twine(MaxDepth) + ", at line " +
                        Twine(Text.take_front(At).count('\n') + 1));
  }
  return json::parse(Text);
}

} // namespace roofline
