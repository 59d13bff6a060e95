name: GH200-144GB
aliases: [GH200 144G HBM3e]
arch: sm_90
sms: 132
clock-mhz: 1980
memory-gib: 144
host-gb-per-s: 450
dram-gb-per-s: 4800
l2-mib: 60
l1-kib: 256
l2-gb-per-s: 12165 # 6144 bytes a clock, in step with its size; 10300 has been measured
peak-tflops:
  fp64: 33.5
  tensor_fp64: 66.9
  fp32: 67
  fp16: 133.8
  bf16: 133.8
  tensor_tf32: 494.5
  tensor_fp16: 989
  tensor_bf16: 989
  tensor_fp8: 1979
  tensor_int8: 1979
calculated: [fp64, tensor_fp64, fp16]
unverified: [sms, clock-mhz, dram-gb-per-s, l2-mib, bf16, l2-gb-per-s]
sources:
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the L2 rate"
