name: RTX-4090
aliases: [GeForce RTX 4090]
arch: sm_89
default-for: [sm_89]
sms: 128
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 2520
max-clock-mhz: 2805
memory-gib: 24
host-gb-per-s: 31.5
dram-gb-per-s: 1008
l2-mib: 72
peak-tflops:
  fp64: 1.29
  fp32: 82.6
  fp16: 82.6
  bf16: 82.6
  tensor_tf32: 82.6
  tensor_fp16: 165.2
  tensor_fp16_acc16: 330.3
  tensor_bf16: 165.2
  tensor_fp8: 330.3
  tensor_fp8_acc16: 660.6
  tensor_int8: 660.6
calculated: [fp64]
unverified: [fp16, bf16]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "public transcriptions of NVIDIA's architecture whitepapers"
  - "Giotyp/GPU-Roofline-Python: gpu_specs.py"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "horizon-research/SnapPix: set_gpu.sh, the highest clock that the card holds"
