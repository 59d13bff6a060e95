name: H100-NVL
arch: sm_90
sms: 132
clock-mhz: 1785
memory-gib: 94
host-gb-per-s: 63
dram-gb-per-s: 3939
l2-mib: 60
l1-kib: 256
l2-gb-per-s: 9139 # 5120 bytes a clock, taken at the boost clock
peak-tflops:
  fp64: 30
  tensor_fp64: 60.3
  fp32: 60
  fp16: 120.6
  bf16: 120.6
  tensor_tf32: 417.5
  tensor_fp16: 835.5
  tensor_bf16: 835.5
  tensor_fp8: 1671
  tensor_int8: 1670.5
calculated: [tensor_fp64, fp16, tensor_fp8]
unverified: [bf16, l2-gb-per-s]
sources:
  - "device read-outs published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
