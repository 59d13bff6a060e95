#include "model/gate/Baseline.h"

#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace roofline {

constexpr StringRef Remedy = "; 'roofline check --update-baseline' writes a "
                             "new one once this file is removed";

static std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static std::string jsonString(StringRef Text) {
  return formatv("{0}", json::Value(asUtf8(Text)));
}

static void printLaunch(const BaselineLaunch &Launch, json::OStream &Json) {
  auto Raw = [&](StringRef Key, const Twine &Text) {
    Json.attributeBegin(Key);
    Json.rawValue(Text.str());
    Json.attributeEnd();
  };
  const roofline::Launch &Call = Launch.Call;
  if (!Call.Name.empty())
    Raw("shape", jsonString(Call.Name));
  if (!Call.Origin.File.empty())
    Raw("site", jsonString(Call.Origin.File));
  for (const auto &[Key, Size] :
       {std::pair{"grid", Call.Grid}, {"block", Call.Block}})
    Raw(Key, formatv("[{0}, {1}, {2}]", Size[0], Size[1], Size[2]));
  auto Scalars = [&](StringRef Key, const std::map<std::string, Scalar> &All) {
    SmallVector<std::string> Items;
    for (const auto &[Name, Value] : All)
      if (std::isfinite(toDouble(Value)))
        Items.push_back(jsonString(Name) + ": " + toString(Value));
    Raw(Key, "{" + join(Items, ", ") + "}");
  };
  Scalars("args", Call.Args);
  if (!Call.Variables.empty())
    Scalars("variables", Call.Variables);
  std::set<std::string> Calls;
  for (const HostCall &Each : Call.CalledIn)
    Calls.insert(formatv("[{0}, {1}, {2}, {3}, {4}, {5}]",
                         jsonString(Each.File), jsonString(Each.Function),
                         jsonString(Each.Branch), Each.Loop, Each.Copies,
                         Each.Times));
  if (!Calls.empty())
    Json.attributeArray("called_in", [&] {
      for (const std::string &Each : Calls)
        Json.rawValue(Each);
    });
  for (const auto &[Name, Value] : Launch.Values) {
    std::string Text = "null";
    if (Value)
      Text = formatv(
          StringRef(Name).ends_with("_seconds") ? "{0:e4}" : "{0:f0}", *Value);
    Raw(Name, Text);
  }
}

std::string printBaseline(BaselineFile Contents) {
  Baseline &Kernels = Contents.Kernels;
  sort(Kernels, [](const auto &A, const auto &B) { return A.key() < B.key(); });
  std::string Text;
  raw_string_ostream Out(Text);
  json::OStream Json(Out, 2);
  auto PrintKernel = [&](BaselineKernel &Kernel) {
    for (auto [Key, Value] : {std::pair{"name", &Kernel.Name},
                              {"parameters", &Kernel.Signature},
                              {"file", &Kernel.File},
                              {"gpu", &Kernel.GpuName}})
      Json.attribute(Key, asUtf8(*Value));
    Json.attribute("model", Kernel.Model);
    Json.attribute("findings", json::Array(Kernel.Findings));
    sort(Kernel.Launches, [](const BaselineLaunch &A, const BaselineLaunch &B) {
      const Launch &X = A.Call, &Y = B.Call;
      return std::tie(X.Name, X.Args, X.Grid, X.Block) <
             std::tie(Y.Name, Y.Args, Y.Grid, Y.Block);
    });
    Json.attributeArray("launches", [&] {
      for (const BaselineLaunch &Launch : Kernel.Launches)
        Json.object([&] { printLaunch(Launch, Json); });
    });
  };
  Json.object([&] {
    Json.attribute("roofline_baseline", BaselineVersion);
    Json.attribute("model", Contents.Model);
    Json.attributeArray("kernels", [&] {
      for (BaselineKernel &Kernel : Kernels)
        Json.object([&] { PrintKernel(Kernel); });
    });
    Json.attributeObject("flags", [&] {
      for (const auto &[GpuName, Digests] : Contents.Flags)
        Json.attributeObject(asUtf8(GpuName), [&] {
          for (const auto &[File, Digest] : Digests)
            Json.attribute(asUtf8(File), Digest);
        });
    });
  });
  return Text + "\n";
}

static bool refuse(json::Path At, StringLiteral Why) {
  At.report(Why);
  return false;
}

static bool readModel(json::ObjectMapper &Map, int &Into, json::Path At) {
  Into = FirstModel;
  return Map.mapOptional("model", Into) &&
         (Into >= FirstModel ||
          refuse(At.field("model"), "expected a positive number"));
}

static bool readArgs(const json::Object *Args,
                     std::map<std::string, Scalar> &Into, json::Path At) {
  if (!Args)
    return refuse(At, "expected an object");
  for (const auto &[Name, Value] : *Args) {
    if (std::optional<int64_t> Whole = Value.getAsInteger())
      Into[Name.str()] = Integer(*Whole);
    else if (std::optional<uint64_t> Large = Value.getAsUINT64())
      Into[Name.str()] = Integer::fromBits(APInt(64, *Large), false);
    else if (std::optional<double> Real = Value.getAsNumber())
      Into[Name.str()] = *Real;
    else
      return refuse(At, "expected numbers");
  }
  return true;
}

static bool readCalls(const json::Value &V, std::vector<HostCall> &Into,
                      json::Path At) {
  if (!V.getAsArray())
    return refuse(At, "expected a list");
  for (const json::Value &Each : *V.getAsArray()) {
    const json::Array *Parts = Each.getAsArray();
    HostCall &Call = Into.emplace_back();
    if (!Parts || Parts->size() != 6 || !fromJSON((*Parts)[0], Call.File, At) ||
        !fromJSON((*Parts)[1], Call.Function, At) ||
        !fromJSON((*Parts)[2], Call.Branch, At) ||
        !fromJSON((*Parts)[3], Call.Loop, At) ||
        !fromJSON((*Parts)[4], Call.Copies, At) ||
        !fromJSON((*Parts)[5], Call.Times, At) || Call.Times < 1)
      return refuse(At,
                    "expected a file, a function, a branch, and three numbers");
  }
  return true;
}

static bool fromJSON(const json::Value &V, BaselineLaunch &Into,
                     json::Path At) {
  json::ObjectMapper Map(V, At);
  Launch &Call = Into.Call;
  std::vector<int64_t> Grid, Block;
  if (!Map || !Map.mapOptional("shape", Call.Name) ||
      !Map.mapOptional("site", Call.Origin.File) || !Map.map("grid", Grid) ||
      !Map.map("block", Block) ||
      !readArgs(V.getAsObject()->getObject("args"), Call.Args,
                At.field("args")))
    return false;
  const json::Value *Variables = V.getAsObject()->get("variables"),
                    *Calls = V.getAsObject()->get("called_in");
  if ((Variables && !readArgs(Variables->getAsObject(), Call.Variables,
                              At.field("variables"))) ||
      (Calls && !readCalls(*Calls, Call.CalledIn, At.field("called_in"))))
    return false;
  if (Grid.size() != Call.Grid.size() || Block.size() != Call.Block.size())
    return refuse(At, "expected three dimensions");
  copy(Grid, Call.Grid.begin());
  copy(Block, Call.Block.begin());
  if (!isLaunchable(Call.Grid, false, /*OnAmd=*/true) ||
      !isLaunchable(Call.Block, true, /*OnAmd=*/true))
    return refuse(At, "no GPU takes this grid and block");

  SmallVector<StringRef> Names{DramFigure, L2Figure, L1Figure, SharedFigure,
                               TimeFigure};
  const size_t Required = Names.size();
  append_range(Names, PrecisionNames);
  append_values(Names, ExpectedFigure, WarpsFigure, SpillFigure,
                RegistersFigure, EstimatedRegistersFigure, VisibleFigure,
                OpenFlagsFigure, DataGuessesFigure, SampleErrorFigure);
  for (auto [Index, Name] : enumerate(Names)) {
    const json::Value *Figure = V.getAsObject()->get(Name);
    if (!Figure && Index >= Required)
      continue;
    if (!Figure || !(Figure->getAsNull() || Figure->getAsNumber() >= 0))
      return refuse(At.field(Name), "expected a figure or null");
    Into.Values[Name.str()] = Figure->getAsNumber();
  }
  return true;
}

static bool fromJSON(const json::Value &V, BaselineKernel &Into,
                     json::Path At) {
  json::ObjectMapper Map(V, At);
  std::vector<std::string> Findings;
  bool IsRead =
      Map && Map.map("name", Into.Name) &&
      Map.map("parameters", Into.Signature) && Map.map("file", Into.File) &&
      Map.map("gpu", Into.GpuName) && readModel(Map, Into.Model, At) &&
      Map.map("findings", Findings) && Map.map("launches", Into.Launches);
  Into.Findings.insert(Findings.begin(), Findings.end());
  return IsRead;
}

Expected<BaselineFile> parseBaseline(StringRef Text, const std::string &Path) {
  Text.consume_front("\xEF\xBB\xBF");
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    if (Line.starts_with("<<<<<<<") || Line.starts_with("=======") ||
        Line.starts_with(">>>>>>>"))
      return inputError(
          "the baseline has merge conflict markers; take either side, then run "
          "'roofline check --update-baseline'",
          {Path, Number});
  }
  Expected<json::Value> Whole = parseJson(Text);
  if (!Whole)
    return inputError("the baseline is not JSON: " +
                          llvm::toString(Whole.takeError()) + Remedy,
                      {Path});
  const json::Object *Fields = Whole->getAsObject();
  std::optional<int64_t> Version =
      Fields ? Fields->getInteger("roofline_baseline") : std::nullopt;
  if (!(Version >= 1))
    return inputError("this is not a baseline of roofline", {Path});
  if (*Version > BaselineVersion)
    return inputError(
        formatv(
            "the baseline has version {0}, and this roofline reads up to {1}; "
            "use a newer roofline",
            *Version, BaselineVersion),
        {Path});
  BaselineFile Contents;
  json::Path::Root Root("baseline");
  json::ObjectMapper Map(*Whole, Root);
  if (!readModel(Map, Contents.Model, Root) ||
      !Map.map("kernels", Contents.Kernels) ||
      !Map.mapOptional("flags", Contents.Flags))
    return inputError(llvm::toString(Root.getError()) + Remedy, {Path});
  return Contents;
}

} // namespace roofline
