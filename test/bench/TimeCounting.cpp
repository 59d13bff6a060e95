// roofline-time-counting FILE.ll [NAME=VALUE]...
// Prints each kernel's name, the bytes that one launch asks for, and the
// milliseconds that its counts and expected time take. Sizes that are not given
// are assumed.

#include "model/time/ExpectedTime.h"
#include "passes/Analysis.h"

#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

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
  SMDiagnostic Mistake;
  std::unique_ptr<Module> Code =
      parseIRFile(Argc > 1 ? Argv[1] : "-", Mistake, Context);
  if (!Code)
    Check(inputError(Mistake.getMessage()));
  LaunchPlan Plan;
  for (int Index = 2; Index < Argc; ++Index)
    Check(Plan.Given.setArg(Argv[Index]));
  Gpu On = Check(Check(GpuRegistry::load({})).find("H100"));

  Normalizer Cleaner(*Code);
  for (Function *Kernel : kernelsOf(*Code)) {
    Cleaner.run(*Kernel);
    auto Model =
        buildModel({Kernel, {}, inputsFromIr(*Kernel)}, Cleaner.passes());
    LaunchReport Launch = Check(assess(*Model, Plan, On));
    outs() << Kernel->getName() << ' '
           << Launch.Work.Bytes[RequestedBytes].total().str() << ' '
           << millisecondsOf([&] {
                Counts Work = count(*Model, Launch.Call, On);
                predict(inspect(*Model, Launch.Call, Work, On).Detail.Load, On);
              })
           << '\n';
  }
}
