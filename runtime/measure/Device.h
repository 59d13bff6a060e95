#ifndef ROOFLINE_RUNTIME_MEASURE_DEVICE_H
#define ROOFLINE_RUNTIME_MEASURE_DEVICE_H

#include "runtime/measure/Benchmarks.h"

#include <string>

namespace roofline::measure {

/// What the driver says of a GPU.
struct DeviceFacts {
  std::string Name;
  /// 90 for sm_90.
  int Arch = 0;
  int Sms = 0, ThreadsPerSm = 0, BlocksPerSm = 0, RegistersPerSm = 0,
      ClockKhz = 0;
  size_t SharedBytesPerSm = 0, L2Bytes = 0, FreeBytes = 0;
};

struct Launch {
  const Benchmark *Of = nullptr;
  unsigned Blocks = 1;
  Arguments In;
};

// All the calls into CUDA. Each throws std::runtime_error with a line for the
// user, which ends the program.

/// Makes GPU \p Number the one that the other functions use.
DeviceFacts openDevice(int Number);

/// Zeroed device memory.
class Buffer {
public:
  explicit Buffer(size_t Bytes);
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer();

  void *Address = nullptr;
};

/// How many blocks of the kernel one SM holds at once.
unsigned residentBlocks(const Benchmark &Of);

/// GPU seconds for one launch.
double timeLaunch(Launch What);

/// GPU seconds for \p Count launches, one after the other. They run as a graph,
/// so that the host's pace plays no part.
double timeChain(Launch What, unsigned Count);

} // namespace roofline::measure

#endif
