name: Jetson-AGX-Thor
aliases: [Thor, Jetson Thor, AGX Thor, Jetson T5000]
arch: sm_110
default-for: [sm_101, sm_110]
sms: 20
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 1575
memory-gib: 128
host-gb-per-s: 136.5 # a copy within the one memory
dram-gb-per-s: 273
l2-mib: 32
l1-kib: 256
peak-tflops:
  fp64: 0.126
  fp32: 8.064
  fp16: 16.13
  bf16: 16.13
  tensor_tf32: 129
  tensor_fp16: 258
  tensor_bf16: 258
  tensor_fp8: 517
  tensor_fp4: 1035
  tensor_int8: 517
calculated: [fp64, fp32, tensor_fp16, tensor_int8]
unverified: [fp16, bf16, tensor_tf32, tensor_bf16]
note: The T5000 module in its highest power mode. The CPU shares its memory.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "NVlabs/SOLAR: hardware profiles, citing NVIDIA's Jetson Thor page and blog"
