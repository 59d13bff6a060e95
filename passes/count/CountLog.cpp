#include "passes/count/CountLog.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace roofline {

CountLog::CountLog(raw_ostream &OS, const KernelModel &Kernel,
                   const Launch &Call)
    : OS(OS) {
  OS << "== " << demangle(Kernel.body().getName()) << ": grid "
     << toString(Call.Grid) << ", block " << toString(Call.Block);
  for (const auto &[Name, Value] : Call.Args)
    OS << ", " << Name << " = " << toString(Value);
  OS << "\n-- normalised IR\n" << Kernel.body() << "-- loops\n";
}

void CountLog::addCause(Metric Of, const Assumption &Why) {
  if (!is_contained(Causes[Of], Why))
    Causes[Of].push_back(Why);
}

static void printAssumption(raw_ostream &OS, const Assumption &A) {
  OS << "    rests on line " << A.Where.Line << ": " << A.Message << '\n';
}

void CountLog::printBlocks(const Twine &Title, const Execution &Of,
                           DomainCounter &Times,
                           function_ref<bool(const BlockWork *)> Wanted) {
  Of.Vars.print(OS << "-- variables\n");
  OS << "-- " << Title << '\n';
  for (const BlockRun &Run : Of.Runs) {
    if (!Wanted(Run.Work))
      continue;
    const DomainCounter::Times &Often = Times[Run.DomainIndex];
    Run.Block->printAsOperand(OS << "  ", false);
    OS << " runs " << Often.Count.str() << " times: ";
    Of.Domains[Run.DomainIndex].Points.printRegion(OS, Of.Vars);
    OS << '\n';
    for (Precision P : AllPrecisions)
      if (int64_t Each = Run.Work->Flops[P])
        OS << "    +" << Integer(Often.Count * Each).str() << ' '
           << PrecisionNames[P] << " FLOPs: " << Each << " each time\n";
    for (size_t Index = Run.FirstAccess; Index < Run.EndAccess; ++Index)
      if (const SymbolicAccess &T = Of.Accesses[Index]; Of.isInMemory(T)) {
        Of.printAccess(OS << "    +" << Times.bytes(T).str() << " bytes: ", T);
        OS << '\n';
      }
    for (size_t Place : Often.RestsOn.set_bits())
      printAssumption(OS, Of.Assumptions[Place]);
  }
}

void CountLog::printTotals(const Counts &Work) {
  OS << "-- totals\n";
  auto Print = [&](Metric Of, const Integer &Total) {
    OS << "  " << MetricNames[Of] << ": " << Total.str() << ", "
       << nameOf(Work.Accuracies[Of]) << '\n';
    for (const Assumption &Why : Causes[Of])
      printAssumption(OS, Why);
  };
  Print(FlopsMetric, total(Work.Flops));
  for (Metric Of : ByteMetrics)
    Print(Of, Work.Bytes[Of].total());
  for (const auto &[Name, Array] : Work.Footprints)
    OS << "  array '" << Name << "': " << Array.Unique.Read.str()
       << " unique bytes read, " << Array.Unique.Write.str() << " written\n";
  OS << "  dram_bytes: " << Work.DramBytes.str() << "\n\n";
}

} // namespace roofline
