name: V100-SXM2
aliases: [V100, V100-SXM, Tesla V100-SXM2-16GB, Tesla V100-SXM2-32GB]
arch: sm_70
default-for: [sm_70, sm_72]
sms: 80
clock-mhz: 1530
memory-gib: 32
host-gb-per-s: 15.75
dram-gb-per-s: 898
l2-mib: 6
peak-tflops:
  fp64: 7.8
  fp32: 15.7
  fp16: 31.3
  tensor_fp16: 125
calculated: [fp16]
sources:
  - "openxla/xla: GPU target specs"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "public transcriptions of NVIDIA's architecture whitepapers"
