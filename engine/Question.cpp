#include "engine/Question.h"

#include "model/report/ReportJson.h"
#include "support/Archive.h"

using namespace llvm;

namespace roofline {

using SavedAnswer = std::pair<StringRef, decltype(Answer::Facts)>;

// The report travels as JSON, so that a view sees the same whether it comes
// from the engine or from a report that the user has kept.
std::string encodeAnswer(const Answer &Given) {
  std::string Json;
  raw_string_ostream Out(Json);
  writeJson(Given.Result, Out, HugeCounts::AsStrings);
  return encode(SavedAnswer{Json, Given.Facts});
}

Expected<Answer> decodeAnswer(StringRef Bytes) {
  std::optional<SavedAnswer> Saved = decode<SavedAnswer>(Bytes);
  if (!Saved)
    return inputError("the answer is cut short");
  Answer Given{.Facts = std::move(Saved->second)};
  if (Error Wrong = readJson(Saved->first).moveInto(Given.Result))
    return Wrong;
  return Given;
}

} // namespace roofline
