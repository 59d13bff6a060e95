#include "engine/EditorProtocol.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static json::Object objectOf(const std::map<std::string, std::string> &Map) {
  json::Object Fields;
  for (const auto &[Key, Value] : Map)
    Fields[Key] = Value;
  return Fields;
}

static std::string lineOf(json::Object Fields) {
  return formatv("{0}\n", json::Value(std::move(Fields)));
}

std::string lineOf(const WorkerStart &Start) {
  return lineOf(json::Object{{"main", Start.MainFile},
                             {"edited", Start.EditedFile},
                             {"arch", Start.Arch},
                             {"gpu", Start.GpuName},
                             {"buffers", objectOf(Start.Buffers)}});
}

std::string lineOf(const WorkerRequest &Request) {
  return lineOf(json::Object{
      {"id", Request.Id}, {"text", Request.Text}, {"hover", Request.ForHover}});
}

std::string lineOf(const WorkerReply &Reply) {
  return lineOf(json::Object{{"is", static_cast<int>(Reply.Is)},
                             {"id", Reply.Id},
                             {"text", Reply.Text},
                             {"inputs", objectOf(Reply.Inputs)}});
}

bool fromJSON(const json::Value &V, WorkerStart &Into, json::Path At) {
  json::ObjectMapper Map(V, At);
  return Map && Map.map("main", Into.MainFile) &&
         Map.map("edited", Into.EditedFile) && Map.map("arch", Into.Arch) &&
         Map.map("gpu", Into.GpuName) && Map.map("buffers", Into.Buffers);
}

bool fromJSON(const json::Value &V, WorkerRequest &Into, json::Path At) {
  json::ObjectMapper Map(V, At);
  return Map && Map.map("id", Into.Id) && Map.map("text", Into.Text) &&
         Map.map("hover", Into.ForHover);
}

bool fromJSON(const json::Value &V, WorkerReply &Into, json::Path At) {
  json::ObjectMapper Map(V, At);
  int Is = 0;
  if (!Map || !Map.map("is", Is))
    return false;
  Into.Is = static_cast<WorkerReply::Kind>(Is);
  return Map.map("id", Into.Id) && Map.map("text", Into.Text) &&
         Map.map("inputs", Into.Inputs);
}

bool LineReader::readMore() {
  std::vector<char> Chunk(size_t{1} << 16);
  size_t Size = expectedToOptional(sys::fs::readNativeFile(Descriptor, Chunk))
                    .value_or(0);
  Unread.append(Chunk.data(), Size);
  return Size != 0;
}

std::optional<std::string> LineReader::next() {
  size_t End = Unread.find('\n', std::exchange(Searched, Unread.size()));
  if (End == std::string::npos)
    return std::nullopt;
  std::string Line = Unread.substr(0, End);
  Unread.erase(0, End + 1);
  Searched = 0;
  return Line;
}

} // namespace roofline
