// Fences, loads and stores with cache hints, and address-space conversion.
#pragma once

#include "qualifiers.h"

#include "cache_hints.h"

#include <stddef.h>

__ROOFLINE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__ROOFLINE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__ROOFLINE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

// The builtin marks the load as invariant, which lets it leave a loop.
template <class T> __ROOFLINE_DEVICE T __ldg(const T *__p) {
  typedef long long __wide __attribute__((ext_vector_type(2)));
  if constexpr (sizeof(T) == 1)
    return __builtin_bit_cast(T, __nvvm_ldg_c((const char *)__p));
  else if constexpr (sizeof(T) == 2)
    return __builtin_bit_cast(T, __nvvm_ldg_s((const short *)__p));
  else if constexpr (sizeof(T) == 4)
    return __builtin_bit_cast(T, __nvvm_ldg_i((const int *)__p));
  else if constexpr (sizeof(T) == 8)
    return __builtin_bit_cast(T, __nvvm_ldg_ll((const long long *)__p));
  else
    return __builtin_bit_cast(T, __nvvm_ldg_ll2((const __wide *)__p));
}

__ROOFLINE_DEVICE size_t __cvta_generic_to_shared(const void *__p) {
  return (size_t)(const __attribute__((address_space(3))) void *)__p;
}
