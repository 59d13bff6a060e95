name: MI300X
aliases: [Instinct MI300X, Instinct MI300X VF]
arch: gfx942
default-for: [gfx942]
sms: 304
threads-per-sm: 2048
blocks-per-sm: 32
registers-per-sm: 131072 # 512 for each lane of four SIMDs
shared-kib: 64
clock-mhz: 2100
memory-gib: 192
host-gb-per-s: 63
dram-gb-per-s: 5325
sustained-dram-gb-per-s: 4199
l2-mib: 32
l2-parts: 8
last-level-mib: 256
l1-kib: 32
l2-gb-per-s: 34406 # 2048 bytes a clock in each of the eight L2s
last-level-gb-per-s: 17200
l1-gb-per-s: 81715 # 128 bytes a clock in each CU
shared-gb-per-s: 81715 # likewise
warp-gips: 1277 # a vector and a scalar instruction a clock in each CU
shared-latency-clocks: 51
l1-latency-clocks: 119
l2-latency-clocks: 213
last-level-latency-clocks: 456
dram-latency-clocks: 880
peak-tflops:
  fp64: 81.7
  tensor_fp64: 163.4
  fp32: 163.4
  fp32_unpacked: 81.7
  fp16: 163.4
  tensor_tf32: 653.7
  tensor_fp16: 1307.4
  tensor_bf16: 1307.4
  tensor_fp8: 2614.9
  tensor_int8: 2614.9
unverified: [fp16, warp-gips]
sources:
  - "AMD, ROCm/ROCm at e396b4898f45: GPU architecture pages; device records in ROCm/rocprofiler-compute"
  - "device read-outs published by users"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "transcriptions of AMD's CDNA 3 white paper: the rates of L2 and the last-level cache"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the sustained DRAM rate and the caches' latencies"
  - "caps-tum/mt4g at 4cc55662: the limits of a CU, the latency of LDS and the size of a fetch"
  - "ROCm/rocprofiler-compute at 95b600ea: the rates of L1 and LDS, and what a CU issues in a clock"
