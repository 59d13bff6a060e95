cmake_minimum_required(VERSION 3.20)
project(sample CUDA)
add_executable(app k.cu kernel.cu eos.cu)
set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY Shared)
