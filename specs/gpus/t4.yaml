name: T4
aliases: [Tesla T4]
arch: sm_75
default-for: [sm_75]
sms: 40
threads-per-sm: 1024
blocks-per-sm: 16
clock-mhz: 1590
memory-gib: 16
host-gb-per-s: 15.75
dram-gb-per-s: 320
l2-mib: 4
l1-kib: 96
peak-tflops:
  fp64: 0.254
  fp32: 8.1
  fp16: 16.3
  tensor_fp16: 65
  tensor_int8: 130
calculated: [fp16]
unverified: [fp64]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
