name: Jetson-Orin-NX
aliases: [Orin NX]
arch: sm_87
sms: 8
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1173
memory-gib: 16
host-gb-per-s: 51.2 # a copy within the one memory
dram-gb-per-s: 102.4
l2-mib: 2
l1-kib: 192
peak-tflops:
  fp64: 0.03754
  fp32: 2.402
  fp16: 4.805
  bf16: 4.805
  tensor_tf32: 9.609
  tensor_fp16: 19.22
  tensor_bf16: 19.22
  tensor_int8: 38.44
calculated: [fp32, tensor_fp16, tensor_int8]
unverified: [fp64, fp16, bf16, tensor_tf32, tensor_bf16]
note: In its Super mode. The CPU shares its memory.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "public transcriptions of NVIDIA's Jetson Orin data sheets"
