name: A10
arch: sm_86
sms: 72
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1695
memory-gib: 24
host-gb-per-s: 31.5
dram-gb-per-s: 600
l2-mib: 6
peak-tflops:
  fp64: 0.488
  fp32: 31.2
  fp16: 31.2
  bf16: 31.2
  tensor_tf32: 62.5
  tensor_fp16: 125
  tensor_bf16: 125
  tensor_int8: 250
calculated: [fp64]
unverified: [fp16, bf16]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "device attributes in public Nsight Compute reports"
  - "deviceQuery listings published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
