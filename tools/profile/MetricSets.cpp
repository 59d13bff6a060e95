#include "tools/profile/MetricSets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {
namespace {

struct Chip {
  int Capability;
  /// Of sm__ops_path_tensor_src_*: totals that do not overlap.
  StringRef TensorInputs;
  bool HasPackedFp32 = false;
  /// An integrated GPU has no counters of DRAM.
  bool HasDram = true;
};

#define HALVES                                                                 \
  "fp16_dst_fp16 fp16_dst_fp32 bf16_dst_fp32 tf32_dst_fp32 fp64 int8 "
#define MIXED HALVES "fp4_dst_fp32 fp4_fp6_fp8_dst_fp16 fp4_fp6_fp8_dst_fp32"
#define APART                                                                  \
  HALVES "fp4_dst_fp32 fp4_fp6_dst_fp16 fp4_fp6_dst_fp32 fp8_dst_fp16 "        \
         "fp8_dst_fp32"

constexpr Chip Chips[] = {
    {75, "fp16_dst_fp16 fp16_bf16_tf32_dst_fp32 int8 int4 int1"},
    {80, HALVES "int4 int1"},
    {86, HALVES "int4 int1"},
    {87, HALVES "int4 int1", false, false},
    {89, HALVES "int4 int1 fp8"},
    {90, "fp16 bf16_dst_fp32 tf32_dst_fp32 fp64 fp8 int8 int1"},
    {100, MIXED, true},
    {103, APART, true},
    {110, MIXED, false, false},
    {120, APART},
    {121, APART, false, false}};

Chip chipOf(int Capability) {
  const Chip *Found =
      find_if(Chips, [&](const Chip &C) { return C.Capability == Capability; });
  return Found == std::end(Chips) ? Chip{Capability} : *Found;
}

void addEach(StringRef Before, StringRef Words, StringRef After,
             std::vector<std::string> &Into) {
  for (StringRef Word : split(Words, ' '))
    if (!Word.empty())
      Into.push_back((Before + Word + After).str());
}

/// With the ceilings, for a GPU that roofline does not know.
std::vector<std::string> commonMetrics(const Chip &On) {
  std::vector<std::string> Names{"gpu__time_duration.sum",
                                 "sm__cycles_elapsed.avg.per_second",
                                 "smsp__inst_executed.sum"};
  addEach("sm__sass_thread_inst_executed_op_", "dfma ffma hfma",
          "_pred_on.sum.peak_sustained", Names);
  addEach("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_", "ld st atom",
          ".sum", Names);
  if (On.HasDram)
    addEach("dram__",
            "bytes.sum bytes.sum.peak_sustained cycles_elapsed.avg.per_second",
            "", Names);
  return Names;
}

} // namespace

std::vector<std::string> flopMetrics(int Capability) {
  Chip On = chipOf(Capability);
  std::vector<std::string> Names = commonMetrics(On);
  append_values(Names, "lts__t_bytes.sum", "l1tex__t_bytes.sum");
  for (StringRef Operations : {"dadd dmul dfma fadd fmul ffma hadd hmul hfma",
                               On.HasPackedFp32 ? "fadd2 fmul2 ffma2" : ""})
    addEach("smsp__sass_thread_inst_executed_op_", Operations, "_pred_on.sum",
            Names);
  for (StringRef Suffix : {".sum", ".sum.peak_sustained"})
    addEach("sm__ops_path_tensor_src_", On.TensorInputs, Suffix, Names);
  if (On.TensorInputs.empty())
    Names.emplace_back("sm__inst_executed_pipe_tensor.sum");
  return Names;
}

std::vector<std::string> instructionMetrics(int Capability) {
  std::vector<std::string> Names = commonMetrics(chipOf(Capability));
  Names.emplace_back("smsp__thread_inst_executed.sum");
  addEach("l1tex__t_sectors_pipe_lsu_mem_global_op_", "ld st atom red", ".sum",
          Names);
  addEach("lts__t_sectors_op_", "read write atom red", ".sum", Names);
  return Names;
}

} // namespace roofline
