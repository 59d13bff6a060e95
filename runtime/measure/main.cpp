// Prints a GPU file on standard output, and progress on standard error.

#include "runtime/measure/WriteYaml.h"

#include <charconv>
#include <cstring>
#include <iostream>
#include <stdexcept>

using namespace roofline::measure;

static int deviceNumber(int Argc, char **Argv) {
  if (Argc == 1)
    return 0;
  if (Argc == 3 && std::strcmp(Argv[1], "--device") == 0) {
    const char *End = Argv[2] + std::strlen(Argv[2]);
    int Number = -1;
    if (std::from_chars(Argv[2], End, Number).ptr == End && Number >= 0)
      return Number;
  }
  throw std::runtime_error("usage: roofline-measure [--device N] > gpu.yaml");
}

static void run(int Number) {
  DeviceFacts On = openDevice(Number);
  std::cerr << "Measuring GPU " << Number << ", " << On.Name << '\n';
  std::vector<Figure> Figures;
  for (const Benchmark &Each : Benchmarks) {
    if (!Each.runsOn(On.Arch))
      continue;
    const Figure &Got = Figures.emplace_back(measureFigure(Each, On));
    std::cerr << "  " << Each.Key << ": " << Got.Value
              << (Each.isArithmetic() ? " TFLOP/s" : "");
    if (Got.WorkingSetBytes != 0)
      std::cerr << " (reading " << (Got.WorkingSetBytes >> 10) << " KiB)";
    if (Each.isBelowPeak(On.Arch))
      std::cerr << " (by mma.sync, below the peak: kept as a comment)";
    std::cerr << '\n';
  }
  writeYaml(std::cout, On, Figures);
  if (!std::cout.flush())
    throw std::runtime_error("cannot write the GPU file; is the disk full?");
}

int main(int Argc, char **Argv) {
  try {
    run(deviceNumber(Argc, Argv));
    return 0;
  } catch (const std::exception &Fault) {
    std::cerr << "roofline: error: " << Fault.what() << '\n';
    return 2;
  }
}
