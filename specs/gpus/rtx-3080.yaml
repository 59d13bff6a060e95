name: RTX-3080
aliases: [GeForce RTX 3080]
arch: sm_86
sms: 68
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1710
max-clock-mhz: 2100
memory-gib: 10
host-gb-per-s: 31.5
dram-gb-per-s: 760
sustained-dram-gb-per-s: 722
l2-mib: 5
peak-tflops:
  fp64: 0.465
  fp32: 29.8
  fp16: 29.8
  bf16: 29.8
  tensor_tf32: 29.8
  tensor_fp16: 59.5
  tensor_fp16_acc16: 119
  tensor_bf16: 59.5
  tensor_int8: 238
calculated: [fp64]
unverified: [fp16, bf16]
note: The 10 GB card.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "public transcriptions of NVIDIA's architecture whitepapers"
  - "nvidia-smi read-outs published by users: the highest clock"
  - "FLOPBench's Nsight Compute data: the sustained DRAM rate"
