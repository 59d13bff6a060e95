name: L4
arch: sm_89
sms: 58
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 2040
memory-gib: 24
host-gb-per-s: 31.5
dram-gb-per-s: 300
l2-mib: 48
peak-tflops:
  fp64: 0.473
  fp32: 30.3
  fp16: 30.3
  bf16: 30.3
  tensor_tf32: 60
  tensor_fp16: 121
  tensor_bf16: 121
  tensor_fp8: 242
  tensor_int8: 242
calculated: [fp64, tensor_fp8]
unverified: [fp16, bf16]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
