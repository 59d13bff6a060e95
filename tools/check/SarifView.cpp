#include "tools/check/Views.h"

#include "model/rules/Rules.h"
#include "tools/SourceText.h"
#include "tools/check/LineHashes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <climits>

using namespace llvm;
using json::Array;
using json::Object;

namespace roofline {
namespace {

/// Cuts each absolute path down to its last name. Those in the project have
/// been made relative; the others would tell only of the machine.
std::string withoutAbsolutePaths(StringRef Text) {
  std::string Short;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] == '/' &&
        (At == 0 || StringRef(" '\"(<=").contains(Text[At - 1]))) {
      StringRef Rest = Text.substr(At);
      size_t Last = Rest.substr(0, Rest.find_first_of(" '\")")).rfind('/');
      // A folder's name may have spaces.
      for (size_t Next = Rest.find('/', Last + 1); Next < PATH_MAX;
           Next = Rest.find('/', Next + 1))
        if (sys::fs::is_directory(Rest.take_front(Next)))
          Last = Next;
      // Not the start of a comment.
      if (Last > 1) {
        Short += "...";
        At += Last;
      }
    }
    Short += Text[At];
  }
  return Short;
}

/// Braces would be placeholders, and "[a](b)" a link.
Object messageOf(StringRef Text) {
  std::string Plain = printable(withoutAbsolutePaths(Text));
  for (auto [From, To] : {std::pair{"{", "{{"}, {"}", "}}"}, {"](", "] ("}})
    Plain = join(split(Plain, From), To);
  return Object{{"text", Plain}};
}

Object artifactOf(StringRef Path) {
  std::string Uri;
  for (char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + toHex(static_cast<uint8_t>(C));
  return Object{{"uri", Uri}, {"uriBaseId", "%SRCROOT%"}};
}

class SarifWriter {
public:
  Object run(const GateReport &Whole) {
    Array Rules, Results, Notifications;
    auto AddRule = [&](StringRef Name, StringRef Summary) {
      Places[Name] = static_cast<int64_t>(Rules.size());
      Rules.push_back(Object{
          {"id", Name},
          {"shortDescription", messageOf(Summary)},
          {"fullDescription", messageOf(Summary.str() + ".")},
          {"help",
           messageOf(
               Summary.str() +
               "; see docs/check.md and docs/rules in roofline's manual.")},
          {"properties", Object{{"tags", Array{"performance"}}}}});
    };
    for (const Rule &Each : allRules())
      AddRule(Each.Name, Each.Summary);
    for (auto [Name, Summary] : gateRules())
      AddRule(Name, Summary);
    // Code scanning refuses a result with no place.
    for (const GateIssue &Each : Whole.Outcome.Issues)
      if (Each.Where.File.empty())
        Notifications.push_back(
            Object{{"level", "note"}, {"message", messageOf(Each.Message)}});
      else
        Results.push_back(resultOf(Each, !Whole.Outcome.BaselinePath.empty()));
    for (const Note &Problem : Whole.Problems) {
      Object Next{{"level", "error"}, {"message", messageOf(Problem.Message)}};
      if (!Problem.Where.File.empty())
        Next["locations"] = Array{locationOf(Problem.Where)};
      Notifications.push_back(std::move(Next));
    }
    return Object{
        {"tool", Object{{"driver", Object{{"name", "roofline"},
                                          {"version", ROOFLINE_VERSION},
                                          {"rules", std::move(Rules)}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"invocations",
         Array{
             Object{{"executionSuccessful", Whole.Problems.empty()},
                    {"toolExecutionNotifications", std::move(Notifications)}}}},
        {"properties", Object{{"summary", gateSummary(Whole)}}},
        {"results", std::move(Results)}};
  }

private:
  Object regionOf(const Location &Begin) {
    return Object{{"startLine", Begin.Line},
                  {"startColumn", Sources.utf16Offset(Begin) + 1}};
  }

  Object locationOf(const Location &Where) {
    Object Physical{{"artifactLocation", artifactOf(Where.File)}};
    if (Where.Line != 0)
      Physical["region"] = regionOf(Where);
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  /// A whole file goes by its first line.
  std::optional<std::string> lineHashOf(const Location &Where) {
    auto [Entry, IsNew] = Hashes.try_emplace(Where.File);
    if (IsNew)
      if (auto Text = MemoryBuffer::getFile(Where.File))
        Entry->second = lineHashes((*Text)->getBuffer());
    size_t Index = std::max(Where.Line, 1U) - 1;
    if (Index >= Entry->second.size())
      return std::nullopt;
    return Entry->second[Index];
  }

  Object fixOf(ArrayRef<Fix> Edits) {
    std::map<StringRef, Array> ByFile;
    for (const Fix &Edit : Edits) {
      Object Old = regionOf(Edit.Begin);
      Old["endLine"] = Edit.End.Line;
      Old["endColumn"] = Sources.utf16Offset(Edit.End) + 1;
      ByFile[Edit.Begin.File].push_back(
          Object{{"deletedRegion", std::move(Old)},
                 {"insertedContent", Object{{"text", Edit.Text}}}});
    }
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifactOf(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", messageOf("Write " + Edits[0].Text)},
                  {"artifactChanges", std::move(Changes)}};
  }

  Object resultOf(const GateIssue &Each, bool HasBaseline) {
    constexpr StringRef Levels[] = {"error", "warning", "note", "note"};
    Object Place = locationOf(Each.Where);
    if (!Each.Kernel.empty())
      Place["logicalLocations"] = Array{Object{
          {"fullyQualifiedName", printable(withoutAbsolutePaths(Each.Kernel))},
          {"kind", "function"}}};
    Array Related;
    for (const Note &Detail : Each.Notes) {
      Object Next =
          locationOf(Detail.Where.File.empty() ? Each.Where : Detail.Where);
      Next["id"] = Related.size() + 1;
      Next["message"] = messageOf(Detail.Message);
      Related.push_back(std::move(Next));
    }
    Object Fingerprints{{"rooflineIssue/v1", Each.Fingerprint}};
    if (std::optional<std::string> Hash = lineHashOf(Each.Where))
      Fingerprints["primaryLocationLineHash"] = std::move(*Hash);
    Object Result{{"ruleId", Each.Rule},
                  {"ruleIndex", Places.lookup(Each.Rule)},
                  {"level", Levels[static_cast<size_t>(Each.Level)]},
                  {"message", messageOf(Each.Message)},
                  {"locations", Array{std::move(Place)}},
                  {"relatedLocations", std::move(Related)},
                  {"partialFingerprints", std::move(Fingerprints)}};
    if (HasBaseline)
      Result["baselineState"] =
          Each.Level == Severity::Accepted ? "unchanged" : "new";
    if (!Each.Fixes.empty())
      Result["fixes"] = Array{fixOf(Each.Fixes)};
    return Result;
  }

  StringMap<int64_t> Places;
  SourceText Sources;
  StringMap<std::vector<std::string>> Hashes;
};

} // namespace

void printGateSarif(const GateReport &Whole, raw_ostream &Out) {
  Out << formatv(
      "{0:2}\n",
      json::Value(
          Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                             "errata01/os/schemas/sarif-schema-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Array{SarifWriter().run(Whole)}}}));
}

} // namespace roofline
