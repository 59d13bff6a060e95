name: Jetson-Orin-Nano
aliases: [Orin Nano, Jetson Orin Nano Super]
arch: sm_87
sms: 8
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1020
memory-gib: 8
host-gb-per-s: 51.2 # a copy within the one memory
dram-gb-per-s: 102.4
l2-mib: 2
l1-kib: 192
peak-tflops:
  fp64: 0.03264
  fp32: 2.089
  fp16: 4.178
  bf16: 4.178
  tensor_tf32: 8.356
  tensor_fp16: 16.71
  tensor_bf16: 16.71
  tensor_int8: 33.42
calculated: [fp32, tensor_fp16, tensor_int8]
unverified: [fp64, fp16, bf16, tensor_tf32, tensor_bf16]
note: The 8 GB module in its Super mode. The CPU shares its memory.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "public transcriptions of NVIDIA's Jetson Orin data sheets"
