#ifndef ROOFLINE_PASSES_WARP_REQUESTS_H
#define ROOFLINE_PASSES_WARP_REQUESTS_H

#include "passes/symbolic/Execution.h"

namespace roofline {

/// One memory instruction of a warp.
struct Request {
  /// The access that it is charged to.
  const SymbolicAccess *From;
  /// In bytes; the offset is from the address of its group's Lead.
  int64_t Offset, Width;
  /// For the start of a long copy, which stands for all of it.
  double Weight = 1;
};

/// The instructions that a compiler makes of accesses at fixed distances.
struct RequestGroup {
  const SymbolicAccess *Lead;
  /// The lead's, or the entry to the loops that keep its value in a register.
  size_t DomainIndex;
  std::vector<Request> Requests;
  /// The counters of loops whose iterations are among the requests, and how
  /// many iterations those are.
  llvm::SmallVector<Var, 4> Unrolled;
  int64_t Iterations = 1;
  /// Whether each access is one request.
  bool IsAsWritten = true;
};

/// Splits copies by their alignment, joins neighbours into vectors, and keeps
/// one load of what the iterations of an unrolled loop share. For global and
/// shared memory.
std::vector<RequestGroup> formRequests(const KernelModel &Kernel,
                                       const Execution &Of);

} // namespace roofline

#endif
