// roofline-reference counts a launch by executing it. It shares no code with
// the analysis, so that each can be tested against the other.
//
//   clang++ -x cuda --cuda-device-only -S -emit-llvm -O0 -g
//           -fno-discard-value-names k.cu -o k.ll
//   roofline-reference k.ll launches.json
//
// The output is a JSON array with one launch on each line.
#include "Arguments.h"
#include "Decoder.h"
#include "Interpreter.h"
#include "Launch.h"

#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace roofline::reference;

static json::Object describe(Traffic Counts) {
  return json::Object{{"read", Counts.Read}, {"write", Counts.Write}};
}

/// Precisions other than fp32 and fp64 appear only where they are used.
static json::Object describe(const Flops &Work) {
  json::Object Counts{{"fp32", 0}, {"fp64", 0}};
  for (auto [Name, Count] : zip_equal(PrecisionNames, Work))
    if (Count)
      Counts[Name] = Count;
  return Counts;
}

static Expected<json::Value> count(Module &IR, const Launch &Shape,
                                   uint64_t Seed, uint64_t MaxJumps, Wave Of) {
  Expected<Function &> Kernel = findKernel(IR, Shape.Kernel);
  if (!Kernel)
    return Kernel.takeError();
  Memory Device(Seed);
  auto Arguments = bindArguments(*Kernel, Shape.Arguments, Device);
  if (!Arguments)
    return Arguments.takeError();
  Expected<Program> Code = decode(*Kernel, *Arguments, Device);
  if (!Code)
    return Code.takeError();
  Requests Warps(Of);
  Expected<Flops> Work = execute(*Code, Shape, MaxJumps, Device, Warps);
  if (!Work)
    return Work.takeError();
  const WarpTraffic &Totals = Warps.totals();
  return json::Object{{"kernel", Shape.Kernel},
                      {"flops", describe(*Work)},
                      {"requested_bytes", describe(Device.requestedBytes())},
                      {"unique_bytes", describe(Device.uniqueBytes())},
                      {"shared_bytes", describe(Device.sharedBytes())},
                      {"global_requests", describe(Totals.GlobalRequests)},
                      {"global_sectors", describe(Totals.GlobalSectors)},
                      {"shared_requests", describe(Totals.SharedRequests)},
                      {"shared_wavefronts", describe(Totals.SharedWavefronts)}};
}

int main(int Argc, char **Argv) {
  cl::OptionCategory Options("Options");
  cl::opt<std::string> IRPath(cl::Positional, cl::Required,
                              cl::desc("<device IR>"), cl::cat(Options));
  cl::opt<std::string> LaunchPath(cl::Positional, cl::Required,
                                  cl::desc("<launches.json>"),
                                  cl::cat(Options));
  cl::opt<uint64_t> Seed("seed", cl::desc("Chooses the data in memory"),
                         cl::cat(Options));
  cl::opt<uint64_t> MaxJumps("max-jumps", cl::init(100'000'000),
                             cl::desc("Stops a thread that does not end"),
                             cl::cat(Options));
  cl::HideUnrelatedOptions(Options);
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "Counts kernel launches by executing them\n", &errs()))
    return 2;

  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> IR = parseIRFile(IRPath, Problem, Context);
  if (!IR) {
    Problem.print("roofline-reference", errs());
    return 2;
  }
  ExitOnError Check("roofline-reference: " + LaunchPath + ": ", 2);
  auto Text =
      Check(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(LaunchPath)));
  auto Launches = Check(json::parse<std::vector<Launch>>(Text->getBuffer()));

  Wave Lanes;
  if (Triple(IR->getTargetTriple()).isAMDGCN()) {
    // As on an MI300X.
    Lanes = {64, 128, false};
    // An address names its object, so private and shared ones need 64 bits too.
    IR->setDataLayout("e-i64:64-A5-G1");
  }
  std::vector<json::Value> Results;
  for (const Launch &Shape : Launches) {
    Check.setBanner("roofline-reference: " + Shape.Kernel + ": ");
    Results.push_back(Check(count(*IR, Shape, Seed, MaxJumps, Lanes)));
  }
  outs() << "[\n";
  interleave(Results, outs(), ",\n");
  outs() << "\n]\n";
}
