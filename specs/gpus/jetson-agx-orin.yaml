name: Jetson-AGX-Orin
aliases: [Orin, Jetson Orin, AGX Orin, Jetson AGX Orin 64GB]
arch: sm_87
default-for: [sm_87]
sms: 16
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1300
memory-gib: 64
host-gb-per-s: 102.4 # a copy within the one memory
dram-gb-per-s: 204.8
l2-mib: 4
l1-kib: 192
peak-tflops:
  fp64: 0.0832
  fp32: 5.325
  fp16: 10.65
  bf16: 10.65
  tensor_tf32: 21.3
  tensor_fp16: 42.6
  tensor_bf16: 42.6
  tensor_int8: 85.2
calculated: [fp32, tensor_fp16, tensor_int8]
unverified: [fp64, fp16, bf16, tensor_tf32, tensor_bf16]
note: The 64 GB module in its highest power mode. The driver calls every module Orin. The CPU shares its memory.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "public transcriptions of NVIDIA's Jetson Orin data sheets"
