#ifndef ROOFLINE_TEST_SHIM_FAKECUPTI_H
#define ROOFLINE_TEST_SHIM_FAKECUPTI_H

// Stands in for the part of CUPTI that needs a GPU: it calls the subscriber and
// fills activity buffers. The headers and the record parser are the real ones.

#include "runtime/shim/Recorder.h"

#include <chrono>

namespace roofline {

/// Returns the call's correlation number.
uint32_t callDriver(CUpti_CallbackId Id, const char *Symbol,
                    const void *Parameters, CUresult Result = CUDA_SUCCESS);
void destroyContext();

/// The record is incomplete until \p Running has passed, and a forced flush
/// before then returns it with no times.
void emit(const KernelRecord &Record, std::chrono::milliseconds Running = {});
void emit(const CUpti_ActivityDevice5 &Record);
void emit(const CopyRecord &Record);

/// While set, no buffer goes back, as when CUPTI's thread falls behind.
void holdBuffers(bool Holds);

/// One of the things that can go wrong: "drop", "flush", "fatal", "error",
/// "warning", or "rival", another profiler that registers for the buffers.
void inflict(const std::string &Trouble);

} // namespace roofline

#endif
