// Decodes the bulk copies that go through a tensor map. They count bytes, but
// no requests.
#ifndef ROOFLINE_TEST_REFERENCE_PTXTENSORCOPY_H
#define ROOFLINE_TEST_REFERENCE_PTXTENSORCOPY_H

#include "PtxOperands.h"

namespace roofline::reference {

/// Returns whether the statement is supported.
bool decodeTensorCopy(Emitter &Out, PtxOperands &Names,
                      const PtxStatement &Copy);

/// Decodes tensormap.replace and tensormap.cp_fenceproxy.
bool decodeMapChange(Emitter &Out, PtxOperands &Names,
                     const PtxStatement &Change);

} // namespace roofline::reference

#endif
