#ifndef ROOFLINE_RUNTIME_SHIM_LAUNCHLOG_H
#define ROOFLINE_RUNTIME_SHIM_LAUNCHLOG_H

#include "runtime/shim/Parameters.h"

#include <array>
#include <cstdint>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace roofline {

/// The grid, then the block.
using LaunchSize = std::array<uint32_t, 6>;

/// Keeps the arguments of launches until their times arrive. Any thread may
/// call it.
class LaunchLog {
public:
  struct Kernel {
    std::string Name;
    /// Null if the table does not have it.
    const ParameterLayout *Layout = nullptr;
  };

  struct Match {
    /// Stays valid, and is the same for every launch of one symbol.
    const Kernel *Of;
    ArgumentSource Source = ArgumentSource::None;
    std::string Values;
  };

  explicit LaunchLog(std::map<std::string, ParameterLayout> Table)
      : Table(std::move(Table)) {}

  void noteLaunch(uint32_t Correlation, std::string_view Symbol,
                  const LaunchSize &Size, LaunchArguments Arguments);
  /// \p IsDirect: a call of the host launched just this kernel.
  Match claim(uint32_t Correlation, std::string_view Symbol,
              const LaunchSize &Size, bool IsDirect);

private:
  struct Known : Kernel {
    enum : uint8_t { Untried, Readable, Unreadable } Arguments = Untried;
    /// A graph's nodes were launched once, into the capture.
    std::map<LaunchSize, std::string> LastValues;
  };
  struct Waiting {
    const Kernel *Of;
    LaunchSize Size;
    std::string Values;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Known &kernelOf(std::string_view Symbol);

  const std::map<std::string, ParameterLayout> Table;
  std::mutex Lock;
  std::unordered_map<std::string, Known, Hash, std::equal_to<>> Kernels;
  std::unordered_map<uint32_t, Waiting> Pending;
  /// Oldest first, with the bytes that each took. A launch that fails or is
  /// captured is never claimed, and leaves this way.
  std::deque<std::pair<uint32_t, uint32_t>> Order;
  size_t PendingBytes = 0;
};

} // namespace roofline

#endif
