#include "support/Yaml.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace roofline {

Error YamlNode::error(const Twine &Message) const {
  return inputError(Message, Where);
}

Expected<std::string> YamlNode::text() const {
  if (What != Scalar)
    return error("'" + Key + "' takes a single value");
  return Text;
}

Expected<std::vector<std::string>> YamlNode::texts() const {
  if (What == Scalar)
    return std::vector{Text};
  std::vector<std::string> Items;
  for (const YamlNode &Child : Children) {
    if (What != Sequence || Child.What != Scalar)
      return error("'" + Key + "' takes a value or a list of values");
    Items.push_back(Child.Text);
  }
  return Items;
}

Error YamlNode::checkMapping(ArrayRef<StringRef> Keys) const {
  if (What != Mapping && What != Empty)
    return error("expected 'key: value' entries" +
                 (Key.empty() ? "" : " under '" + Key + "'"));
  for (const YamlNode &Entry : Children)
    if (!Keys.empty() && !is_contained(Keys, Entry.Key))
      return Entry.error("unknown key '" + Entry.Key + "'" +
                         suggestion(Entry.Key, Keys));
  return Error::success();
}

namespace {

class TreeBuilder {
public:
  explicit TreeBuilder(MemoryBufferRef Source) : Source(Source) {
    Sources.setDiagHandler(
        [](const SMDiagnostic &Report, void *Self) {
          static_cast<TreeBuilder *>(Self)->failToParse(Report);
        },
        this);
  }

  Expected<YamlNode> build() {
    yaml::Stream Stream(Source, Sources);
    YamlNode Root;
    for (yaml::Document &Document : Stream) {
      YamlNode Next = convert(Document.getRoot(), 0);
      if (Failure)
        break;
      if (Root.What == YamlNode::Empty)
        Root = std::move(Next);
      else if (Next.What != YamlNode::Empty)
        fail(Next.Where, "a second YAML document is not allowed");
    }
    if (Failure)
      return inputError(Failure->second, Failure->first);
    Root.Where.File = Source.getBufferIdentifier().str();
    return Root;
  }

private:
  Location locate(SMLoc At) const {
    Location Where{Source.getBufferIdentifier().str()};
    if (Sources.FindBufferContainingLoc(At) != 0)
      std::tie(Where.Line, Where.Column) = Sources.getLineAndColumn(At);
    return Where;
  }

  void fail(const Location &Where, const Twine &Message) {
    if (!Failure)
      Failure = {Where, Message.str()};
  }

  /// The parser may stumble on the line before a tab, or long after it.
  void failToParse(const SMDiagnostic &Report) {
    for (StringRef Line : split(Source.getBuffer(), '\n'))
      if (Line.ltrim(' ').starts_with("\t") && !Line.trim().empty() &&
          !Line.trim().starts_with("#"))
        return fail(locate(SMLoc::getFromPointer(Line.ltrim(' ').begin())),
                    "YAML is indented with spaces, not tabs");
    fail(locate(Report.getLoc()), "invalid YAML: " + Report.getMessage());
  }

  // After a failure, no loop may go on: the parser would skip what is unread,
  // by a recursion that has no limit.
  YamlNode convert(yaml::Node *Node, int Depth) {
    constexpr int MaxDepth = 256;
    YamlNode Result;
    if (!Node || Failure)
      return Result;
    Result.Where = locate(Node->getSourceRange().Start);
    SmallString<64> Storage;
    if (Depth == MaxDepth && isa<yaml::SequenceNode, yaml::MappingNode>(Node)) {
      fail(Result.Where,
           "entries or brackets are nested deeper than the limit of " +
               Twine(MaxDepth));
    } else if (auto *Plain = dyn_cast<yaml::ScalarNode>(Node)) {
      Result.What = YamlNode::Scalar;
      Result.Text = Plain->getValue(Storage).rtrim().str();
    } else if (auto *Block = dyn_cast<yaml::BlockScalarNode>(Node)) {
      Result.What = YamlNode::Scalar;
      Result.Text = Block->getValue().rtrim().str();
    } else if (auto *Items = dyn_cast<yaml::SequenceNode>(Node)) {
      Result.What = YamlNode::Sequence;
      for (yaml::Node &Item : *Items) {
        Result.Children.push_back(convert(&Item, Depth + 1));
        if (Failure)
          break;
      }
    } else if (auto *Entries = dyn_cast<yaml::MappingNode>(Node)) {
      Result.What = YamlNode::Mapping;
      convertEntries(*Entries, Depth + 1, Result);
    } else if (isa<yaml::AliasNode>(Node)) {
      fail(Result.Where, "YAML aliases are not supported; repeat the value");
    }
    return Result;
  }

  void convertEntries(yaml::MappingNode &Entries, int Depth, YamlNode &Into) {
    StringSet<> Seen;
    for (yaml::KeyValueNode &Entry : Entries) {
      YamlNode Key = convert(Entry.getKey(), Depth);
      if (Failure)
        return;
      YamlNode &Value =
          Into.Children.emplace_back(convert(Entry.getValue(), Depth));
      Value.Key = Key.Text;
      Value.Where = Key.Where;
      if (!Seen.insert(Key.Text).second)
        fail(Key.Where, "'" + Key.Text + "' is given twice");
      if (Failure)
        return;
    }
  }

  MemoryBufferRef Source;
  SourceMgr Sources;
  std::optional<std::pair<Location, std::string>> Failure;
};

} // namespace

Expected<YamlNode> parseYaml(MemoryBufferRef Source) {
  return TreeBuilder(Source).build();
}

Expected<YamlNode> readYaml(StringRef Path) {
  constexpr size_t MaxBytes = 1 << 20;
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return inputError("cannot read '" + Path +
                      "': " + Buffer.getError().message());
  if ((*Buffer)->getBufferSize() > MaxBytes)
    return inputError("the file is larger than the limit of 1 MiB",
                      {Path.str()});
  if (!json::isUTF8((*Buffer)->getBuffer()) ||
      (*Buffer)->getBuffer().contains('\0'))
    return inputError("the file is not UTF-8 text; save it as UTF-8",
                      {Path.str()});
  return parseYaml(**Buffer);
}

} // namespace roofline
