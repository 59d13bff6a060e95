// Runs every thread of a launch.
#ifndef ROOFLINE_TEST_REFERENCE_INTERPRETER_H
#define ROOFLINE_TEST_REFERENCE_INTERPRETER_H

#include "Launch.h"
#include "Memory.h"
#include "Program.h"
#include "Requests.h"

namespace roofline::reference {

/// Runs each thread to its end in turn; Device counts bytes and Warps requests.
/// Undefined behaviour is an error, since the launch then has no right answer,
/// and so is a thread that takes more than MaxJumps jumps.
llvm::Expected<Flops> execute(const Program &Code, const Launch &Shape,
                              uint64_t MaxJumps, Memory &Device,
                              Requests &Warps);

} // namespace roofline::reference

#endif
