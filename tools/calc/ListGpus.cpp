#include "tools/calc/Calc.h"

#include "specs/Ceilings.h"
#include "support/Units.h"
#include "tools/Table.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace roofline {

static json::Value describe(const Gpu &G) {
  json::Object Peaks;
  for (Precision P : AllPrecisions)
    if (G.Peak[P] > 0)
      Peaks[PrecisionNames[P]] = std::round(G.Peak[P]);
  for (Precision P : AllPrecisions)
    if (G.Fp16AccumulationGain[P] > 0)
      Peaks[fp16AccumulationKey(P)] = std::round(G.fp16AccumulationPeak(P));
  if (G.PackedFp32Gain > G.UnpackedFp32Gain) {
    Peaks["fp32_packed"] = std::round(G.fp32Peak(1));
    Peaks["fp32_unpacked"] = std::round(G.fp32Peak(0));
  }
  Ceilings Rates(G);
  json::Object Limits;
  for (auto [Key, Rate] :
       {std::pair{"l2_bytes_per_second", Rates.L2Bytes},
        {"l1_bytes_per_second", Rates.L1Bytes},
        {"shared_bytes_per_second", Rates.SharedBytes},
        {"warp_instructions_per_second", Rates.WarpInstructions},
        {"launch_seconds", Rates.ShortestKernelSeconds},
        {"usual_launch_seconds", Rates.LaunchSeconds}})
    if (Rate.Value > 0)
      Limits[Key] =
          json::Object{{"value", Rate.Value}, {"estimate", Rate.IsEstimate}};
  return json::Object{{"name", G.Name},
                      {"aliases", G.Aliases},
                      {"arch", G.Arch},
                      {"sms", G.Sms},
                      {"clock_hz", G.ClockHz},
                      {"max_clock_hz", std::max(G.ClockHz, G.MaxClockHz)},
                      {"dram_bytes_per_second", G.DramBytesPerSecond},
                      {"l2_bytes", G.L2Bytes},
                      {"last_level_bytes", G.cacheBytes()},
                      {"peak_flops_per_second", std::move(Peaks)},
                      {"ceilings", std::move(Limits)},
                      {"calculated", G.Calculated},
                      {"unverified", G.Unverified},
                      {"note", G.Note},
                      {"sources", G.Sources}};
}

static Row rowOf(const Gpu &G) {
  auto Figure = [&](double Value, StringRef Key) {
    return Value == 0 ? "-"
                      : rounded(Value, 5) + (G.isUnverified(Key) ? "?" : "");
  };
  Row Cells{G.Name, G.Arch, Figure(G.Sms, "sms"),
            Figure(G.DramBytesPerSecond / 1e9, "dram-gb-per-s"),
            Figure(G.L2Bytes / (1 << 20), "l2-mib")};
  for (Precision P : AllPrecisions)
    Cells.push_back(Figure(G.Peak[P] / 1e12, PrecisionNames[P]));
  return Cells;
}

void listGpus(const GpuRegistry &Known, bool AsJson, raw_ostream &Out) {
  if (AsJson) {
    json::Array Gpus(map_range(Known.all(), describe));
    Out << formatv("{0:2}\n", json::Value(json::Object{
                                  {"version", 1}, {"gpus", std::move(Gpus)}}));
    return;
  }
  std::vector<Row> Rows{{"GPU", "arch", "SMs", "GB/s", "L2 MiB"}};
  for (StringRef Name : PrecisionNames)
    Rows[0].push_back((Name.consume_front("tensor_") ? "t." : "") + Name.str());
  append_range(Rows, map_range(Known.all(), rowOf));
  printTable(Rows, "ll" + std::string(Rows[0].size() - 2, 'r'), Out);
  Out << "\nPeaks are dense TFLOP/s; t. is the tensor cores; ? is "
         "unverified.\n";
}

} // namespace roofline
