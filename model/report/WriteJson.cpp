#include "model/report/ReportJson.h"

#include "model/Levels.h"
#include "model/Minimum.h"
#include "model/report/Comparison.h"
#include "model/report/ReportFields.h"

#include "llvm/Support/JSON.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

class Writer {
public:
  Writer(raw_ostream &Out, HugeCounts Huge) : Json(Out, 2), Huge(Huge) {}

  /// Anything that has no other overload is an object.
  template <typename T> void value(const T &Record) {
    Json.object([&] { fields(Record); });
  }

private:
  void value(StringRef Text) {
    Json.value(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
  }
  void value(const std::string &Text) { value(StringRef(Text)); }
  void value(std::nullptr_t) { Json.value(nullptr); }
  void value(const std::integral auto &Small) { Json.value(Small); }
  template <NamedEnum Enum> void value(const Enum &Which) {
    value(namesOf(Which)[static_cast<size_t>(Which)]);
  }

  void value(const Integer &Count) {
    if (Huge == HugeCounts::AsStrings && !Count.fitsInt64())
      value(Count.str());
    else
      Json.rawValue(Count.str());
  }

  void value(double Real) {
    Json.rawValue(std::isfinite(Real) ? toString(Scalar(Real)) : "null");
  }

  void value(const Dim3 &Size) {
    if (Size == Dim3{})
      return value(nullptr);
    Json.rawValue(formatv("[{0}, {1}, {2}]", Size[0], Size[1], Size[2]).str());
  }

  template <typename T> void value(const std::optional<T> &Maybe) {
    if (Maybe)
      value(*Maybe);
    else
      value(nullptr);
  }

  template <typename T> void value(const std::vector<T> &Items) {
    Json.array([&] {
      for (const T &Item : Items)
        value(Item);
    });
  }

  template <typename T> void field(StringRef Key, const T &Value) {
    Json.attributeBegin(Key);
    value(Value);
    Json.attributeEnd();
  }

  void field(StringRef Key, const Location &Where) {
    if (!Where.File.empty())
      field<Location>(Key, Where);
  }

  void unlessEmpty(StringRef Key, const auto &Items) {
    if (!Items.empty())
      field(Key, Items);
  }

  template <typename T> void nullIf(bool IsUnknown, StringRef Key, T Value) {
    field(Key, IsUnknown ? std::nullopt : std::optional(std::move(Value)));
  }

  void fields(const PlainRecord auto &Record) {
    forEachField(
        Record, [&](StringRef Key, const auto &Member) { field(Key, Member); });
  }

  void fields(const Report &R) {
    field("version", ReportVersion);
    field("gpu", R.GpuName);
    unlessEmpty("gpu_choice", R.GpuChoice);
    if (R.Gate)
      field("check", *R.Gate);
    field("kernels", R.Kernels);
    field("skipped", R.Skipped);
    field("problems", R.Problems);
    unlessEmpty("warnings", R.Warnings);
    if (R.OtherGpus.empty())
      return;
    field("other_gpus", R.OtherGpus);
    // In a trace, each GPU ran launches of its own.
    if (isMeasured(R))
      return;
    Json.attributeArray("flips", [&] {
      for (const ComparedLaunch &Row : compareGpus(R))
        if (Row.flips())
          Json.object([&] { fields(Row, gpusOf(R)); });
    });
  }

  void fields(const ComparedLaunch &Row, ArrayRef<const Report *> Gpus) {
    field("name", Row.Kernel->Name);
    field("symbol", Row.Kernel->Symbol);
    field("launch", Row.Index);
    Json.attributeObject("bounds", [&] {
      for (auto [On, Launch] : zip(Gpus, Row.ByGpu))
        if (Launch)
          field(On->GpuName, Launch->Result.Bound);
    });
  }

  void fields(const Assumption &A) {
    field("kind", A.Why);
    fields(Note{A.Where, A.Message});
    unlessEmpty("remedy", A.Remedy);
  }

  void fields(const KernelReport &K) {
    field("name", K.Name);
    field("display_name", K.DisplayName);
    field("symbol", K.Symbol);
    fields(K.Where);
    field("library", K.InLibrary);
    if (K.Measured)
      field("measured", *K.Measured);
    field("findings", K.Findings);
    unlessEmpty("suppressions", K.Suppressions);
    field("launches", K.Launches);
    unlessEmpty("pinned", K.Pinned);
  }

  void fields(const Launch &Call) {
    unlessEmpty("name", Call.Name);
    field("origin", Call.Origin);
    field("grid", Call.Grid);
    field("block", Call.Block);
    Json.attributeObject("args", [&] {
      for (const auto &[Name, Value] : Call.Args)
        std::visit([&](const auto &Number) { field(Name, Number); }, Value);
    });
    Json.attribute("assumed", json::Array(Call.Assumed));
    if (!Call.Pointers.empty())
      Json.attributeObject("pointers", [&] {
        for (const auto &[Name, Target] : Call.Pointers)
          field(Name, Target);
      });
    unlessEmpty("refusal", Call.Refusal);
  }

  void fields(const Figures &Named) {
    for (const auto &[Name, Figure] : Named)
      field(Name, Figure);
  }

  void fields(const FlopCounts &Count) {
    for (Precision P : AllPrecisions)
      if (Count[P] != 0)
        field(PrecisionNames[P], Count[P]);
  }

  // Where unseen code may do the work, a zero would be a claim.
  void fields(const Counts &Work) {
    bool Partial = Work.first(Assumption::Unseen) != nullptr;
    auto IsUnknown = [&](Metric Of, const Integer &Total) {
      return Partial && Total == 0 && Work.Accuracies[Of] != Accuracy::Exact;
    };
    nullIf(IsUnknown(FlopsMetric, total(Work.Flops)), "flops", Work.Flops);
    nullIf(IsUnknown(FlopsMetric, total(Work.MachineFlops)), "machine_flops",
           Work.MachineFlops);
    if (total(Work.Unfused) != 0)
      field("unfused_flops", Work.Unfused);
    if (total(Work.Fp16Accumulated) != 0)
      field("fp16_accumulated_flops", Work.Fp16Accumulated);
    for (Metric M : ByteMetrics)
      nullIf(IsUnknown(M, Work.Bytes[M].total()), MetricNames[M],
             Work.Bytes[M]);
    nullIf(Partial && Work.DramBytes == 0, "dram_bytes", Work.DramBytes);
    field("assumptions", Work.Assumptions);
  }

  void fields(const Breakdown &Detail, bool Partial) {
    forEachField(Detail, [&]<typename T>(StringRef Key, const T &Member) {
      if constexpr (std::same_as<T, Traffic>)
        nullIf(Partial && Member.total() == 0, Key, Member);
      else if constexpr (std::same_as<T, Integer>)
        nullIf(Partial && Member == 0, Key, Member);
      else
        field(Key, Member);
    });
  }

  void fields(const Verdict &V) {
    field("precision", V.Dominant);
    field("intensity", V.Intensity);
    // A launch that was never counted has met no GPU.
    bool IsUnjudged = V.Ridge == 0;
    nullIf(IsUnjudged, "ridge", V.Ridge);
    nullIf(IsUnjudged, "compute_seconds", V.ComputeSeconds);
    nullIf(IsUnjudged, "memory_seconds", V.MemorySeconds);
    field("bound", V.Bound);
    unlessEmpty("reason", V.Reason);
    if (V.LacksPrecision)
      field("lacks_precision", true);
  }

  void accuracies(const LaunchReport &L) {
    for (auto [Name, Level] : zip(MetricNames, L.Work.Accuracies))
      field(Name, Level);
    if (L.Detail) {
      field("global_sectors", L.Detail->SectorAccuracy);
      field("shared_wavefronts", L.Detail->WavefrontAccuracy);
    }
  }

  void intensities(StringRef Key, const LaunchReport &L,
                   std::optional<double> Level::*Which) {
    Json.attributeObject(Key, [&] {
      for (const Level &Each : levelsOf(L))
        field(nameOf(Each.Name), Each.*Which);
    });
  }

  void fields(const LaunchReport &L) {
    fields(L.Call);
    if (L.Measured)
      field("measured", *L.Measured);
    fields(L.Work);
    Json.attributeObject("accuracy", [&] { accuracies(L); });
    if (L.Plausible)
      field("plausible", *L.Plausible);
    fields(L.Result);
    bool IsUnknown = L.Result.Bound == Boundedness::Unknown;
    nullIf(IsUnknown, "limiter", L.lowestRoof().Name);
    nullIf(IsUnknown, "minimum_seconds", minimumSeconds(L));
    nullIf(IsUnknown || L.Work.first(Assumption::Unseen),
           "attainable_flops_per_second", attainableFlops(L));
    field("roofs", L.Roofs);
    intensities("intensities", L, &Level::Intensity);
    intensities("instruction_intensities", L, &Level::InstructionIntensity);
    field("formulas", L.Formulas);
    field("crossovers", L.Crossovers);
    field("advice", L.Advised);
    if (L.Detail)
      fields(*L.Detail, L.Work.first(Assumption::Unseen) != nullptr);
  }

  json::OStream Json;
  HugeCounts Huge;
};

} // namespace

void writeJson(const Report &R, raw_ostream &Out, HugeCounts Huge) {
  Writer(Out, Huge).value(R);
  Out << '\n';
}

} // namespace roofline
