name: RTX-5090
aliases: [GeForce RTX 5090]
arch: sm_120
default-for: [sm_120, sm_121]
sms: 170
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 2407
dram-gb-per-s: 1792
l2-mib: 96
peak-tflops:
  fp64: 1.64
  fp32: 104.8
  fp16: 104.8
  bf16: 104.8
  tensor_tf32: 104.8
  tensor_fp16: 209.5
  tensor_bf16: 209.5
  tensor_fp8: 419
  tensor_fp4: 1676
  tensor_int8: 838
unverified: [fp64, bf16]
note: Tensor peaks are for fp32 accumulation; fp16 accumulation runs twice as fast.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "public transcriptions of NVIDIA's architecture whitepapers"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
