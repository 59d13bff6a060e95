name: RTX-3090
aliases: [GeForce RTX 3090]
arch: sm_86
default-for: [sm_86]
sms: 82
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1695
max-clock-mhz: 2100
memory-gib: 24
host-gb-per-s: 31.5
dram-gb-per-s: 936
l2-mib: 6
peak-tflops:
  fp64: 0.556
  fp32: 35.6
  fp16: 35.6
  bf16: 35.6
  tensor_tf32: 35.6
  tensor_fp16: 71.2
  tensor_fp16_acc16: 142.3
  tensor_bf16: 71.2
  tensor_int8: 284
calculated: [fp64]
unverified: [fp16, bf16]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "public transcriptions of NVIDIA's architecture whitepapers"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "nvidia-smi read-outs published by users: the highest clock"
