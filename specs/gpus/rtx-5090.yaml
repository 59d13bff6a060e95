name: RTX-5090
aliases: [GeForce RTX 5090]
arch: sm_120
default-for: [sm_120]
sms: 170
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 2407
max-clock-mhz: 2976
memory-gib: 32
host-gb-per-s: 63
dram-gb-per-s: 1792
l2-mib: 96
peak-tflops:
  fp64: 1.64
  fp32: 104.8
  fp16: 104.8
  bf16: 104.8
  tensor_tf32: 104.8
  tensor_fp16: 209.5
  tensor_fp16_acc16: 419
  tensor_bf16: 209.5
  tensor_fp8: 419
  tensor_fp8_acc16: 838
  tensor_fp4: 1676
  tensor_int8: 838
unverified: [fp64, bf16]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "public transcriptions of NVIDIA's architecture whitepapers"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "aidxhxr/5090-blackwell-kernels: README, the clock under mma.sync, and the rate of block-scaled fp8"
