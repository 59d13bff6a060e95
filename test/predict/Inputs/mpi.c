// An MPI library of one function, which shows that its arguments have arrived.
int PMPI_Allreduce(const void *from, void *to, int count, int type, int operation, int group) {
  return from && to && count ? 100 * type + 10 * operation + group : 0;
}
int MPI_Allreduce(const void *, void *, int, int, int, int) __attribute__((alias("PMPI_Allreduce")));
