#include "runtime/measure/WriteYaml.h"

#include <ostream>

namespace roofline::measure {

/// The driver promises no encoding, so only printable ASCII is kept.
static std::string quote(const std::string &Text) {
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Quoted += '\\';
    Quoted += C >= ' ' && C <= '~' ? C : '?';
  }
  return Quoted + '"';
}

void writeYaml(std::ostream &Out, const DeviceFacts &On,
               const std::vector<Figure> &Figures) {
  Out << "name: " << quote(On.Name) << "\narch: sm_" << On.Arch
      << "\nsms: " << On.Sms << "\nthreads-per-sm: " << On.ThreadsPerSm
      << "\nblocks-per-sm: " << On.BlocksPerSm
      << "\nregisters-per-sm: " << On.RegistersPerSm
      << "\nshared-kib: " << On.SharedBytesPerSm / 1024
      << "\nclock-mhz: " << On.ClockKhz / 1e3
      << "\nl2-mib: " << On.L2Bytes / double{1 << 20} << '\n';
  for (const Figure &Each : Figures)
    if (!Each.Of->isArithmetic())
      Out << Each.Of->Key << ": " << Each.Value << '\n';
  // A measured ceiling is one that kernels sustain.
  for (const Figure &Each : Figures)
    if (Each.Of->What == Kind::Dram || Each.Of->What == Kind::L2)
      Out << "sustained-" << Each.Of->Key << ": " << Each.Value << '\n';
  Out << "peak-tflops:\n";
  for (const Figure &Each : Figures) {
    if (Each.Of->isBelowPeak(On.Arch))
      Out << "  # " << Each.Of->Key << ": " << Each.Value
          << " # by mma.sync, which is below this GPU's peak\n";
    else if (Each.Of->isArithmetic())
      Out << "  " << Each.Of->Key << ": " << Each.Value << '\n';
  }
  Out << "sources: [roofline measure]\n";
}

} // namespace roofline::measure
