name: MI250X-package
arch: gfx90a
sms: 220
threads-per-sm: 2048
blocks-per-sm: 32
registers-per-sm: 131072 # 512 for each lane of four SIMDs
shared-kib: 64
clock-mhz: 1700
memory-gib: 128
host-gb-per-s: 72
dram-gb-per-s: 3277
sustained-dram-gb-per-s: 2746
l2-mib: 16
l1-kib: 16
l2-gb-per-s: 13926 # 128 bytes a clock in each of a die's 32 channels
sustained-l2-gb-per-s: 9900
l1-gb-per-s: 23936 # 64 bytes a clock in each CU
shared-gb-per-s: 47872 # 128 bytes a clock in each CU
warp-gips: 748 # a vector and a scalar instruction a clock in each CU
l1-latency-clocks: 128
l2-latency-clocks: 250
dram-latency-clocks: 585
peak-tflops:
  fp64: 47.9
  tensor_fp64: 95.7
  fp32: 47.9
  fp32_packed: 95.7
  fp16: 95.7
  tensor_fp16: 383
  tensor_bf16: 383
  tensor_int8: 383
unverified: [fp16, l2-gb-per-s, warp-gips]
note: Both dies together; one kernel runs on one die (MI250X).
sources:
  - "AMD, ROCm/ROCm at e396b4898f45: GPU architecture pages; device records in ROCm/rocprofiler-compute"
  - "olcf/olcf-user-docs: Frontier user guide"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "ROCm/rocprofiler-compute at 95b600ea: the rates of L1 and LDS, and what a CU issues in a clock"
  - "transcriptions of AMD's CDNA 2 white paper: the L2 rate"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the sustained rates and the latencies, on an MI210, which has the same die"
