#include "support/Input.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

std::string Location::lineFrom(const Location &From) const {
  std::string Text = "line " + std::to_string(Line);
  if (Line != 0 && File != From.File)
    Text += " of " + sys::path::filename(File).str();
  return Text;
}

std::string Location::str() const {
  std::string Text = File;
  for (unsigned Number : {Line, Column})
    if (Line != 0 && Number != 0)
      Text += ":" + utostr(Number);
  return Text;
}

const char InputError::ID = 0;

void InputError::log(raw_ostream &Out) const {
  if (!Where.File.empty())
    Out << Where.str() << ": ";
  Out << Message;
}

std::error_code InputError::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

Error inputError(const Twine &Message, Location Where) {
  return make_error<InputError>(std::move(Where), Message.str());
}

std::string suggestion(StringRef Typed, ArrayRef<StringRef> Known) {
  if (Known.empty())
    return "";
  auto Distance = [&](StringRef Name) {
    return Name.edit_distance_insensitive(Typed);
  };
  StringRef Closest = *min_element(Known, [&](StringRef A, StringRef B) {
    return Distance(A) < Distance(B);
  });
  if (Distance(Closest) <= (Typed.size() + 2) / 3 &&
      Distance(Closest) < Closest.size())
    return ("; did you mean '" + Closest + "'?").str();
  constexpr size_t MaxListed = 16;
  return "; known: " + join(Known.take_front(MaxListed), ", ") +
         (Known.size() > MaxListed ? ", ..." : "");
}

} // namespace roofline
