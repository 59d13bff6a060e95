// How the values and the results of symbolic execution print themselves.

#include "passes/symbolic/Execution.h"
#include "passes/symbolic/Frame.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace roofline {

std::string Space::nameOf(Var V) const {
  if (const auto *Index = as<var::Thread>(V))
    return std::string("threadIdx.") + "xyz"[Index->Axis];
  if (const auto *Index = as<var::Block>(V))
    return std::string("blockIdx.") + "xyz"[Index->Axis];
  std::string Number = std::to_string(V);
  if (const auto *Array = as<var::Address>(V)) {
    std::string Name = Array->name();
    return "&" + (Name.empty() ? "array" + Number : Name);
  }
  if (is<var::Counter, var::OpenCounter>(V))
    return "i" + Number;
  if (is<var::Quotient>(V))
    return "q" + Number;
  if (is<var::Placeholder>(V))
    return "phi" + Number;
  return (is<var::Random>(V) ? "random" : "unknown") + Number;
}

static std::string describeCause(const Uncertainty &Why) {
  if (Why.Because == Cause::MissingInput)
    return "nobody gave " + Why.InputName;
  return Why.Because == Cause::Data ? "depends on data" : "not affine";
}

void Space::print(raw_ostream &OS) const {
  for (auto [V, Of] : enumerate(Ranges)) {
    // An address has no meaningful range, and the others only serve to solve
    // loops.
    if (is<var::Address, var::OpenCounter, var::Placeholder>(V))
      continue;
    OS << "  " << nameOf(V) << " in " << Of;
    if (const auto *Q = as<var::Quotient>(V)) {
      Q->Numerator.print(OS << ": floor((", namer());
      OS << ") / " << Q->Divisor.str() << ')';
    }
    if (const Uncertainty *Why = worstCause(Affine::of(V)))
      OS << ": " << describeCause(*Why);
    OS << '\n';
  }
}

LLVM_DUMP_METHOD void Space::dump() const { print(errs()); }

void Piecewise::print(raw_ostream &OS, const Space &Vars) const {
  if (empty())
    OS << "nothing";
  interleave(
      Pieces, OS,
      [&](const Piece &P) {
        P.Form.print(OS, Vars.namer());
        if (Pieces.size() > 1)
          printGuard(OS << " if ", P.When, Vars.namer());
      },
      "; ");
}

void Piecewise::printRegion(raw_ostream &OS, const Space &Vars) const {
  if (empty())
    OS << "never";
  interleave(
      Pieces, OS, [&](const Piece &P) { printGuard(OS, P.When, Vars.namer()); },
      "; or ");
}

LLVM_DUMP_METHOD void Piecewise::dump(const Space &Vars) const {
  print(errs(), Vars);
  printRegion(errs() << ", where ", Vars);
  errs() << '\n';
}

void LoopSolution::print(raw_ostream &OS, const Space &Vars,
                         const Loop &L) const {
  L.getHeader()->printAsOperand(OS << "  ", false);
  if (DebugLoc Start = L.getStartLoc())
    OS << " (line " << Start.getLine() << ')';
  if (How == NeverEntered) {
    OS << ": never entered\n";
    return;
  }
  if (How == Unrolled) {
    OS << ": unrolled, " << Bodies.size() << " iterations\n";
    return;
  }
  Var Counter = Bodies.front().Counters.back();
  OS << (How == ClosedForm ? ": closed form, " : ": trip count assumed, ")
     << Vars.nameOf(Counter) << " in " << Vars.box()[Counter] << '\n';
  if (Final) {
    Final->Iteration.print(OS << "    last iteration: ", Vars);
    OS << '\n';
  }
  for (const PHINode &Phi : L.getHeader()->phis())
    if (auto Step = Steps.find(&Phi); Step != Steps.end()) {
      Phi.printAsOperand(OS << "    ", false);
      Step->second.print(OS << " steps by ", Vars);
      OS << '\n';
    }
}

static StringRef nameOf(Memory Space) {
  switch (Space) {
  case Memory::Generic:
    return "generic";
  case Memory::Global:
    return "global";
  case Memory::Shared:
    return "shared";
  case Memory::Constant:
    return "constant";
  case Memory::Local:
    return "local";
  case Memory::Parameter:
    return "parameter";
  }
  llvm_unreachable("every memory has a name");
}

void Execution::printAccess(raw_ostream &OS, const SymbolicAccess &T) const {
  OS << (T.Op->IsWrite ? "writes " : "reads ") << T.Bytes.str() << " bytes of "
     << nameOf(T.Space) << " memory";
  if (!T.Address.empty())
    T.Address.print(OS << " at ", Vars);
  OS << " (line " << Kernel.locate(T.Op->At->getDebugLoc()).Line << ')';
}

void Execution::print(raw_ostream &OS) const {
  Vars.print(OS);
  for (auto [Index, Each] : enumerate(Domains)) {
    Each.Points.printRegion(OS << "domain " << Index << ": ", Vars);
    OS << '\n';
  }
  for (const BlockRun &Run : Runs) {
    Run.Block->printAsOperand(OS, false);
    OS << " in domain " << Run.DomainIndex << '\n';
  }
  for (const SymbolicAccess &T : Accesses) {
    printAccess(OS, T);
    OS << " in domain " << T.DomainIndex << '\n';
  }
}

LLVM_DUMP_METHOD void Execution::dump() const { print(errs()); }

} // namespace roofline
