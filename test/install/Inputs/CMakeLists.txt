cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES CXX)

find_package(roofline 0.1 REQUIRED)
add_library(kernels OBJECT saxpy.cu)
set_source_files_properties(saxpy.cu PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
  "-xcuda;--cuda-gpu-arch=sm_80;--cuda-device-only;-S")
roofline_enable(kernels GPU T4 ARGS remarks)
roofline_check(kernels ARGS --builtin-headers --no-cache)
