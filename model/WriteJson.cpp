#include "model/ReportJson.h"

#include "llvm/Support/JSON.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

class Writer {
public:
  Writer(raw_ostream &Out, HugeCounts Huge) : Json(Out, 2), Huge(Huge) {}

  void write(const Report &R) {
    Json.object([&] {
      Json.attribute("version", ReportVersion);
      text("gpu", R.GpuName);
      optionalText("gpu_choice", R.GpuChoice);
      list("kernels", R.Kernels);
      Json.attribute("skipped", R.Skipped);
      list("problems", R.Problems);
    });
  }

private:
  void text(StringRef Key, StringRef Text) {
    Json.attribute(Key, json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
  }

  void optionalText(StringRef Key, StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }

  void raw(StringRef Key, StringRef Text) {
    Json.attributeBegin(Key);
    Json.rawValue(Text);
    Json.attributeEnd();
  }

  void count(StringRef Key, const Integer &Count) {
    if (Huge == HugeCounts::AsStrings && !Count.fitsInt64())
      text(Key, Count.str());
    else
      raw(Key, Count.str());
  }

  void real(StringRef Key, std::optional<double> Value) {
    raw(Key,
        Value && std::isfinite(*Value) ? toString(Scalar(*Value)) : "null");
  }

  void size(StringRef Key, const Dim3 &Size) {
    raw(Key, formatv("[{0}, {1}, {2}]", Size[0], Size[1], Size[2]).str());
  }

  template <typename T> void list(StringRef Key, const std::vector<T> &Items) {
    Json.attributeArray(Key, [&] {
      for (const T &Item : Items)
        Json.object([&] { fields(Item); });
    });
  }

  void fields(const Location &Where) {
    text("file", Where.File);
    Json.attribute("line", Where.Line);
    Json.attribute("column", Where.Column);
  }

  void fields(const Note &N) {
    fields(N.Where);
    text("message", N.Message);
  }

  void fields(const Assumption &A) {
    text("kind", AssumptionKindNames[A.Why]);
    fields(Note{A.Where, A.Message});
    optionalText("remedy", A.Remedy);
  }

  void fields(const Finding &F) {
    text("rule", F.Rule);
    fields(Note{F.Where, F.Message});
    list("notes", F.Notes);
  }

  void fields(const KernelReport &K) {
    text("name", K.Name);
    text("display_name", K.DisplayName);
    text("symbol", K.Symbol);
    fields(K.Where);
    Json.attribute("library", K.InLibrary);
    list("findings", K.Findings);
    list("launches", K.Launches);
  }

  void fields(const Launch &Call) {
    optionalText("name", Call.Name);
    if (!Call.Origin.File.empty())
      Json.attributeObject("origin", [&] { fields(Call.Origin); });
    size("grid", Call.Grid);
    size("block", Call.Block);
    Json.attributeObject("args", [&] {
      for (const auto &[Name, Value] : Call.Args) {
        if (const auto *Whole = std::get_if<Integer>(&Value))
          count(Name, *Whole);
        else
          real(Name, toDouble(Value));
      }
    });
    Json.attribute("assumed", json::Array(Call.Assumed));
  }

  void fields(const Counts &Work) {
    // Where unseen code may do the work, a zero would be a claim.
    bool Partial = Work.first(Assumption::Unseen) != nullptr;
    auto Figure = [&](StringRef Key, Metric Of, const Integer &Total,
                      function_ref<void()> Fields) {
      if (Partial && Total == 0 && Work.Accuracies[Of] != Accuracy::Exact)
        raw(Key, "null");
      else
        Json.attributeObject(Key, Fields);
    };
    auto Flops = [&](StringRef Key, const FlopCounts &Count) {
      Figure(Key, FlopsMetric, total(Count), [&] {
        for (Precision P : AllPrecisions)
          if (Count[P] != 0)
            count(PrecisionNames[P], Count[P]);
      });
    };
    Flops("flops", Work.Flops);
    Flops("machine_flops", Work.MachineFlops);
    for (Metric M : ByteMetrics)
      Figure(MetricNames[M], M, Work.Bytes[M].total(), [&] {
        count("read", Work.Bytes[M].Read);
        count("write", Work.Bytes[M].Write);
      });
    if (Partial && Work.DramBytes == 0)
      raw("dram_bytes", "null");
    else
      count("dram_bytes", Work.DramBytes);
    Json.attributeObject("accuracy", [&] {
      for (auto [Name, Level] : zip(MetricNames, Work.Accuracies))
        text(Name, AccuracyNames[static_cast<size_t>(Level)]);
    });
    list("assumptions", Work.Assumptions);
  }

  void fields(const Verdict &V) {
    text("precision", PrecisionNames[V.Dominant]);
    real("intensity", V.Intensity);
    real("ridge", V.Ridge);
    real("compute_seconds", V.ComputeSeconds);
    real("memory_seconds", V.MemorySeconds);
    text("bound", BoundednessNames[static_cast<size_t>(V.Bound)]);
    optionalText("reason", V.Reason);
    if (V.LacksPrecision)
      Json.attribute("lacks_precision", true);
    if (V.Bound == Boundedness::Unknown)
      raw("limiter", "null");
    else
      text("limiter", V.MemorySeconds >= V.ComputeSeconds ? "dram" : "compute");
  }

  void fields(const PlausibleRange &Range) {
    count("least_flops", Range.LeastFlops);
    count("most_flops", Range.MostFlops);
    count("least_dram_bytes", Range.LeastDramBytes);
    count("most_dram_bytes", Range.MostDramBytes);
  }

  void fields(const LaunchReport &L) {
    fields(L.Call);
    fields(L.Work);
    fields(L.Result);
    if (const std::optional<PlausibleRange> &Range = L.Plausible)
      Json.attributeObject("plausible", [&] { fields(*Range); });
  }

  json::OStream Json;
  HugeCounts Huge;
};

} // namespace

void writeJson(const Report &R, raw_ostream &Out, HugeCounts Huge) {
  Writer(Out, Huge).write(R);
  Out << '\n';
}

} // namespace roofline
