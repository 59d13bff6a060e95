name: A100-SXM-40GB
aliases: [A100-40GB, A100-SXM4-40GB]
arch: sm_80
sms: 108
clock-mhz: 1410
memory-gib: 40
host-gb-per-s: 31.5
dram-gb-per-s: 1555
sustained-dram-gb-per-s: 1500
l2-mib: 40
l1-kib: 192
l2-gb-per-s: 7219 # 5120 bytes a clock, taken at the boost clock
peak-tflops:
  fp64: 9.7
  tensor_fp64: 19.5
  fp32: 19.5
  fp16: 78
  bf16: 39
  tensor_tf32: 156
  tensor_fp16: 312
  tensor_bf16: 312
  tensor_int8: 624
unverified: [bf16, l2-gb-per-s]
sources:
  - "openxla/xla: GPU target specs"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "public transcriptions of NVIDIA's architecture whitepapers"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the sustained DRAM rate"
