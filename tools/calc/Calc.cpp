#include "tools/calc/Calc.h"

#include "model/Launch.h"
#include "model/Thresholds.h"
#include "model/settings/Settings.h"
#include "support/Units.h"
#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace roofline {
namespace {

struct Run {
  Gpu On;
  Precision Of = TensorFp16;
  double Flops = 0, Bytes = 0, Seconds = 0;
};

/// A run on the roofline, with the rates that its time gives.
struct Efficiency : Verdict {
  explicit Efficiency(const Run &R)
      : Verdict(placeOnRoofline(R.Of, R.Flops, R.On.Peak[R.Of], R.Bytes, R.On)),
        FlopsPerSecond(R.Flops / R.Seconds),
        BytesPerSecond(R.Bytes / R.Seconds),
        ComputeShare(FlopsPerSecond / R.On.Peak[R.Of]),
        MemoryShare(BytesPerSecond / R.On.DramBytesPerSecond) {}

  double FlopsPerSecond, BytesPerSecond;
  /// Of the peaks; above 1 if the input says so.
  double ComputeShare, MemoryShare;
};

Expected<double> positive(StringRef Flag, StringRef Text) {
  // Beyond these, ratios overflow.
  constexpr double Least = 1e-30, Most = 1e30;
  if (Text.empty())
    return inputError(Flag + " is required");
  std::optional<Scalar> Number = expectedToOptional(parseScalar(Text));
  if (!Number || isAlpha(Text.front()) || toDouble(*Number) <= 0)
    return inputError(Flag +
                      " must be a positive number such as 4096 or 1e9, not '" +
                      Text + "'");
  if (toDouble(*Number) < Least || toDouble(*Number) > Most)
    return inputError(Flag + " must lie between 1e-30 and 1e30, not '" + Text +
                      "'");
  return toDouble(*Number);
}

Expected<Run> readRun(const CalcOptions &Options, const GpuRegistry &Known) {
  Run R;
  Error Wrong = Options.GpuName.empty()
                    ? inputError("--gpu is required")
                    : Known.find(Options.GpuName).moveInto(R.On);
  auto Check = [&](Error Next) {
    Wrong = joinErrors(std::move(Wrong), std::move(Next));
  };
  Check(positive("--bytes", Options.Bytes).moveInto(R.Bytes));
  Check(positive("--flops", Options.Flops).moveInto(R.Flops));
  Check(positive("--time-ms", Options.TimeMs).moveInto(R.Seconds));
  Check(precisionOf("--dtype", Options.DataType).moveInto(R.Of));
  if (Wrong)
    return Wrong;
  if (R.On.Peak[R.Of] == 0)
    return inputError(missingPrecision(R.Of, R.On) +
                      "; choose one with --dtype");
  R.Seconds /= 1000;
  return R;
}

bool exceedsPeak(double Share) { return Share >= 1.0005; }

std::vector<std::string> advise(const Run &R, const Efficiency &E) {
  std::vector<std::string> Advice;
  if (exceedsPeak(E.ComputeShare))
    Advice.push_back(formatv(
        "This input is impossible: at the {0} peak, the work takes at least "
        "{1}. Check the FLOP count, the time (did the timer wait for the "
        "kernel?) and --dtype; sparse tensor work runs up to twice the dense "
        "peak.",
        PrecisionNames[R.Of], withUnit(E.ComputeSeconds, "s")));
  if (exceedsPeak(E.MemoryShare))
    Advice.push_back(
        formatv("DRAM cannot deliver these bytes in less than "
                "{0}. Either caches served "
                "some of them (the largest holds {1} MiB), or the estimate "
                "of the bytes is too high.",
                withUnit(E.MemorySeconds, "s"),
                rounded(R.On.cacheBytes() / (1 << 20), 4)));
  if (!Advice.empty())
    return Advice;

  bool Memory = E.Bound == Boundedness::Memory;
  if ((Memory ? E.MemoryShare : E.ComputeShare) >= threshold::AtRoof)
    return {
        Memory
            ? "It is near the bandwidth roof, so only moving fewer bytes "
              "helps: "
              "fuse kernels, reuse data through tiling, or use a narrower type."
            : "It is near the compute roof, so only less work or a faster "
              "precision helps."};
  return {formatv(
      "The roof allows {0}. {1}", withUnit(E.leastSeconds(), "s"),
      Memory
          ? "Look for uncoalesced access, too few threads in flight, or "
            "launch overhead; then move fewer bytes."
          : "Check that the intended units (tensor cores) do the work; then "
            "look at occupancy, stalls, and cache or shared-memory traffic.")};
}

std::string statusOf(const Efficiency &E) {
  return nameOf(E.Bound).str() + "-bound" +
         (exceedsPeak(std::max(E.ComputeShare, E.MemoryShare))
              ? ", above the roof"
              : "");
}

void printText(const Run &R, const Efficiency &E, raw_ostream &Out) {
  auto Tenths = [](double Value, StringRef Unit) {
    return formatv("{0:f1}{1}", Value, Unit).str();
  };
  auto Mark = [&](StringRef Key) {
    return R.On.isUnverified(Key) ? " (unverified)" : "";
  };
  auto Rate = [&](double Value, StringRef Unit) {
    return Value >= 1e13 ? Tenths(Value / 1e12, " T") + Unit.str()
                         : withUnit(Value, Unit);
  };
  std::vector<Row> Rows{
      {"Hardware",
       formatv("{0}: {1} {2}{3}, {4}{5}", R.On.Name,
               Rate(R.On.Peak[R.Of], "FLOP/s"), PrecisionNames[R.Of],
               Mark(PrecisionNames[R.Of]), Rate(R.On.DramBytesPerSecond, "B/s"),
               Mark("dram-gb-per-s"))},
      {"Input", formatv("{0} over {1} in {2}", withUnit(R.Flops, "FLOP"),
                        withUnit(R.Bytes, "B"), withUnit(R.Seconds, "s"))},
      {"Intensity", rounded(*E.Intensity, 4) + " FLOP/byte"},
      {"Ridge", Tenths(E.Ridge, " FLOP/byte")},
      {"Throughput", Rate(E.FlopsPerSecond, "FLOP/s")},
      {"Bandwidth", Rate(E.BytesPerSecond, "B/s")},
      {"Compute efficiency", Tenths(100 * E.ComputeShare, "%")},
      {"Memory efficiency", Tenths(100 * E.MemoryShare, "%")},
      {"Status", statusOf(E)}};
  if (!R.On.Note.empty())
    Rows.insert(Rows.begin() + 1, {"", R.On.Note});
  printTable(Rows, "ll", Out);
  for (const std::string &Sentence : advise(R, E))
    Out << '\n' << Sentence << '\n';
}

void printJson(const Run &R, const Efficiency &E, raw_ostream &Out) {
  json::OStream Json(Out, 2);
  auto Real = [&](StringRef Key, double Value) {
    Json.attributeBegin(Key);
    Json.rawValue(toString(Scalar(Value)));
    Json.attributeEnd();
  };
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("gpu", R.On.Name);
    Json.attribute("precision", PrecisionNames[R.Of]);
    Real("peak_flops_per_second", R.On.Peak[R.Of]);
    Real("peak_bytes_per_second", R.On.DramBytesPerSecond);
    Real("intensity", *E.Intensity);
    Real("ridge", E.Ridge);
    Real("flops_per_second", E.FlopsPerSecond);
    Real("bytes_per_second", E.BytesPerSecond);
    Real("compute_efficiency_percent", std::round(1000 * E.ComputeShare) / 10);
    Real("memory_efficiency_percent", std::round(1000 * E.MemoryShare) / 10);
    Json.attribute("bound", nameOf(E.Bound));
    Json.attribute("status", statusOf(E));
    Json.attribute("advice", advise(R, E));
  });
  Out << '\n';
}

/// With the GPU files of the project that the working directory is in.
Expected<GpuRegistry> loadRegistry(const CalcOptions &Options) {
  std::vector<Note> OfOtherCommands;
  std::vector<std::string> Files;
  if (std::optional<std::string> Path = findSettings("."))
    Files = readSettings(*Path, /*Inherits=*/true, OfOtherCommands).GpuFiles;
  append_range(Files, Options.GpuFiles);
  return GpuRegistry::load(Files);
}

} // namespace

Expected<Precision> precisionOf(StringRef Flag, StringRef DataType) {
  static const std::map<StringRef, Precision> Short{
      {"fp64", Fp64},
      {"fp32", Fp32},
      {"tf32", TensorTf32},
      {"fp16", TensorFp16},
      {"bf16", TensorBf16},
      {"fp8", TensorFp8},
      {"fp4", TensorFp4},
      {"int8", TensorInt8},
      {"vector_fp16", Fp16},
      {"vector_bf16", Bf16},
      {"tensor_fp64", TensorFp64}};
  std::string Name = DataType.lower();
  if (auto Found = Short.find(Name); Found != Short.end())
    return Found->second;
  if (std::optional<Precision> Full = precisionNamed(Name))
    return *Full;
  return inputError("unknown " + Flag + " '" + DataType + "'" +
                    suggestion(DataType, to_vector(make_first_range(Short))));
}

ExitStatus runCalc(const CalcOptions &Options) {
  Expected<GpuRegistry> Known = loadRegistry(Options);
  if (!Known)
    return fail(Known.takeError());
  bool AsJson = Options.Format == "json";
  if (Options.ListGpus) {
    listGpus(*Known, AsJson, outs());
    return Done;
  }
  Expected<Run> R = readRun(Options, *Known);
  if (!R)
    return fail(R.takeError());
  Efficiency E(*R);
  (AsJson ? printJson : printText)(*R, E, outs());
  return Done;
}

} // namespace roofline
