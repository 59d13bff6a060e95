name: MI250X
aliases: [Instinct MI250X, Instinct MI250X/MI250]
arch: gfx90a
default-for: [gfx90a]
sms: 110
threads-per-sm: 2048
blocks-per-sm: 32
registers-per-sm: 131072 # 512 for each lane of four SIMDs
shared-kib: 64
clock-mhz: 1700
memory-gib: 64
host-gb-per-s: 36
dram-gb-per-s: 1638
sustained-dram-gb-per-s: 1373
l2-mib: 8
l1-kib: 16
l2-gb-per-s: 6963 # 128 bytes a clock in each of a die's 32 channels
sustained-l2-gb-per-s: 4950
l1-gb-per-s: 11968 # 64 bytes a clock in each CU
shared-gb-per-s: 23936 # 128 bytes a clock in each CU
warp-gips: 374 # a vector and a scalar instruction a clock in each CU
l1-latency-clocks: 128
l2-latency-clocks: 250
dram-latency-clocks: 585
peak-tflops:
  fp64: 23.9
  tensor_fp64: 47.9
  fp32: 23.9
  fp32_packed: 47.9
  fp16: 47.9
  tensor_fp16: 191.5
  tensor_bf16: 191.5
  tensor_int8: 191.5
calculated: [tensor_fp16, tensor_bf16, tensor_int8]
unverified: [fp16, l2-gb-per-s, warp-gips]
note: One die, which is what a kernel runs on. MI250X-package has both.
sources:
  - "AMD, ROCm/ROCm at e396b4898f45: GPU architecture pages; device records in ROCm/rocprofiler-compute"
  - "olcf/olcf-user-docs: Frontier user guide"
  - "device read-outs published by users"
  - "ROCm/rocprofiler-compute at 95b600ea: the rates of L1 and LDS, and what a CU issues in a clock"
  - "transcriptions of AMD's CDNA 2 white paper: the L2 rate"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the sustained rates and the latencies, on an MI210, which has the same die"
