// roofline-time-counting MODEL [NAME=VALUE]...
// Reads what `clang -plugin roofline_model` wrote. Prints each kernel's name,
// the bytes that its first launch asks for, and the milliseconds that the
// counts and the expected time of that launch take.

#include "engine/StoredModel.h"
#include "model/time/ExpectedTime.h"
#include "support/Archive.h"

#include "llvm/Support/MemoryBuffer.h"

#include <chrono>

using namespace llvm;
using namespace roofline;

static double millisecondsOf(function_ref<void()> Work) {
  constexpr int Rounds = 5;
  std::array<double, Rounds> Times{};
  for (double &Time : Times) {
    auto Start = std::chrono::steady_clock::now();
    Work();
    Time = std::chrono::duration<double, std::milli>(
               std::chrono::steady_clock::now() - Start)
               .count();
  }
  sort(Times);
  return Times[Rounds / 2];
}

int main(int Argc, char **Argv) {
  ExitOnError Check("roofline-time-counting: ");
  LLVMContext Context;
  auto File = Check(errorOrToExpected(
      MemoryBuffer::getFileOrSTDIN(Argc > 1 ? Argv[1] : "-")));
  FileModel Code = Check(loadModel(
      decode<StoredModel>(File->getBuffer()).value_or(StoredModel()).Contents,
      Context));
  LaunchShape Given;
  for (int Index = 2; Index < Argc; ++Index)
    Check(Given.setArg(Argv[Index]));
  Gpu On = Check(Check(GpuRegistry::load({})).find("H100"));

  Normalizer Cleaner(*Code.Ir);
  for (const SourceKernel &Kernel : Code.Kernels) {
    if (Kernel.Defect || Kernel.Report.InLibrary)
      continue;
    Cleaner.run(*Kernel.Body);
    auto Model = buildModel(Code.sourceOf(Kernel), Cleaner.passes());
    LaunchPlan Plan = Kernel.Sites.empty() ? LaunchPlan() : Kernel.Sites[0];
    Plan.Given = Given;
    LaunchReport Launch = Check(assess(*Model, Plan, On));
    outs() << Kernel.Report.Symbol << ' '
           << Launch.Work.Bytes[RequestedBytes].total().str() << ' '
           << millisecondsOf([&] {
                Counts Work = count(*Model, Launch.Call, On);
                predict(inspect(*Model, Launch.Call, Work, On).Detail.Load, On);
              })
           << '\n';
  }
}
