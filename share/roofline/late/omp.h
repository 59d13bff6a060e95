// nvcc finds this header with GCC, but clang's comes in a package of its own.
// Host code only has to parse, so the commonest declarations stand in for it.
#pragma once

extern "C" {
typedef struct {
  void *__state;
} omp_lock_t;

int omp_get_dynamic(void);
int omp_get_level(void);
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_limit(void);
int omp_get_thread_num(void);
int omp_in_parallel(void);
double omp_get_wtick(void);
double omp_get_wtime(void);
void omp_set_dynamic(int);
void omp_set_max_active_levels(int);
void omp_set_nested(int);
void omp_set_num_threads(int);
void omp_init_lock(omp_lock_t *);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);
}
