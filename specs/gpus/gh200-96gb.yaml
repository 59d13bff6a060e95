name: GH200-96GB
aliases: [GH200, GH200 480GB, GH200 120GB]
arch: sm_90
sms: 132
clock-mhz: 1980
memory-gib: 96
host-gb-per-s: 450
dram-gb-per-s: 4023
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
unverified: [bf16, l2-gb-per-s]
sources:
  - "device attributes in public Nsight Compute reports"
  - "deviceQuery listings published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the L2 rate"
