// A cache hint does not change which bytes move, so these are plain accesses.
// They are templates, so that a toolkit's own declaration is a better match.
#pragma once

#define __ROOFLINE_HINTED __device__ inline __attribute__((nodebug))
#define __ROOFLINE_LOAD(Name)                                                  \
  template <class T> __ROOFLINE_HINTED T Name(const T *__p) { return *__p; }
#define __ROOFLINE_STORE(Name)                                                 \
  template <class T, class V = T> __ROOFLINE_HINTED void Name(T *__p, V __v) { \
    *__p = __v;                                                                \
  }

__ROOFLINE_LOAD(__ldca)
__ROOFLINE_LOAD(__ldcg)
__ROOFLINE_LOAD(__ldcs)
__ROOFLINE_LOAD(__ldcv)
__ROOFLINE_LOAD(__ldlu)
__ROOFLINE_STORE(__stcg)
__ROOFLINE_STORE(__stcs)
__ROOFLINE_STORE(__stwb)
__ROOFLINE_STORE(__stwt)
#undef __ROOFLINE_HINTED
#undef __ROOFLINE_LOAD
#undef __ROOFLINE_STORE
