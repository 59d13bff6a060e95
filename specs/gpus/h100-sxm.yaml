name: H100-SXM
aliases: [H100, H100-SXM5, H100 80GB HBM3]
arch: sm_90
default-for: [sm_90]
sms: 132
clock-mhz: 1980
memory-gib: 80
host-gb-per-s: 63
dram-gb-per-s: 3350
sustained-dram-gb-per-s: 3187
l2-mib: 50
l1-kib: 256
l2-gb-per-s: 10138 # 5120 bytes a clock, taken at the boost clock
peak-tflops:
  fp64: 33.5
  tensor_fp64: 66.9
  fp32: 66.9
  fp16: 133.8
  bf16: 133.8
  tensor_tf32: 494.7
  tensor_fp16: 989.4
  tensor_bf16: 989.4
  tensor_fp8: 1978.9
  tensor_int8: 1978.9
unverified: [bf16, l2-gb-per-s]
sources:
  - "openxla/xla: GPU target specs"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "glennklockwood.com/garden/processors"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "FLOPBench's Nsight Compute data: the sustained DRAM rate"
