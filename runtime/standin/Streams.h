#ifndef ROOFLINE_RUNTIME_STANDIN_STREAMS_H
#define ROOFLINE_RUNTIME_STANDIN_STREAMS_H

#include "runtime/standin/StandIn.h"

#include <functional>
#include <memory>

namespace roofline::standin {

struct Stream;

/// Something that a stream does. A graph keeps it, to do it later.
using Operation = std::function<void(const Stream &)>;

struct Graph {
  /// In an order in which they can run.
  std::vector<Operation> Nodes;
};

struct Capture {
  Graph *Into = nullptr;
  bool IsActive = true;
};

struct Stream {
  /// 0 for a default stream.
  uint32_t Number = 0;
  int Device = 0;
  unsigned Flags = 0;
  int Priority = 0;
  /// Streams that wait for a captured event share its capture.
  std::shared_ptr<Capture> Capturing;

  /// The graph that it is captured into, or null.
  Graph *captured() const {
    return Capturing && Capturing->IsActive ? Capturing->Into : nullptr;
  }
};

Stream &streamOf(cudaStream_t Handle);

/// Does \p Work now, or adds it to the graph that is being captured.
cudaError_t submit(cudaStream_t Handle, auto Work) {
  Locked Own;
  Stream &On = streamOf(Handle);
  if (Graph *Into = On.captured())
    Into->Nodes.emplace_back(std::move(Work));
  else
    Work(On);
  return cudaSuccess;
}

/// Records that the host waits for the GPU.
cudaError_t waitForDevice();

} // namespace roofline::standin

#endif
