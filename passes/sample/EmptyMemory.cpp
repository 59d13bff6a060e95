#include "passes/sample/EmptyMemory.h"

#include "passes/sample/Sites.h"
#include "sampler/Sampler.h"
#include "support/LlvmVersions.h"

#include <deque>

using namespace llvm;

namespace roofline {
namespace {

/// Arrays lie far apart, and have no ends that a kernel could reach.
class EmptyMemory final : public sampler::Memory {
public:
  sampler::Buffer *below(uint64_t Address) override {
    auto After = ByStart.upper_bound(Address);
    return After == ByStart.begin() ? nullptr : std::prev(After)->second;
  }

  uint64_t addressOf(const std::string &Array) {
    auto [Known, IsNew] = Starts.try_emplace(Array, nextStart());
    if (IsNew)
      ByStart[Known->second] =
          &Endless.emplace_back(Known->second, Spacing, nullptr);
    return Known->second + Spacing / 2;
  }

  sampler::OwnedBuffer &addVariable(uint64_t Bytes) {
    sampler::OwnedBuffer &New = Variables.emplace_back(nextStart(), Bytes);
    ByStart[New.Begin] = &New;
    return New;
  }

private:
  static constexpr uint64_t Spacing = uint64_t{1} << 44;
  uint64_t nextStart() const { return (ByStart.size() + 1) * Spacing; }

  std::deque<sampler::Buffer> Endless;
  std::deque<sampler::OwnedBuffer> Variables;
  std::map<uint64_t, sampler::Buffer *> ByStart;
  std::map<std::string, uint64_t> Starts;
};

sampler::Extents extentsOf(const Dim3 &Size) {
  return {static_cast<uint32_t>(Size[0]), static_cast<uint32_t>(Size[1]),
          static_cast<uint32_t>(Size[2])};
}

std::optional<uint64_t> bitsOf(const KernelInput &Input, const Launch &Call,
                               EmptyMemory &In) {
  auto Given = Call.Args.find(Input.Name);
  if (Input.Type == ScalarType::Pointer &&
      (Given == Call.Args.end() || toDouble(Given->second) != 0)) {
    PointerTarget To =
        lookupOr(Call.Pointers, Input.Name, PointerTarget{Input.Name});
    return In.addressOf(To.Array) + To.Offset;
  }
  if (Given == Call.Args.end())
    return std::nullopt;
  if (Input.Type != ScalarType::Real)
    return toInteger(Given->second).value_or(0).wrapped(64, true).toInt64();
  double Real = toDouble(Given->second);
  return Input.Bytes == sizeof(float)
             ? bit_cast<uint32_t>(static_cast<float>(Real))
             : bit_cast<uint64_t>(Real);
}

} // namespace

std::shared_ptr<const sampler::Statistics>
sampleInEmptyMemory(const KernelModel &Kernel, const Launch &Call,
                    Budget *Allowance) {
  const sampler::Code &Code = Kernel.samplerCode();
  sampler::Launch Run(Code, extentsOf(Call.Grid), extentsOf(Call.Block));
  Run.Cluster = extentsOf(Call.Cluster.value_or(Dim3{1, 1, 1}));
  Run.SharedBytes = std::min(Call.SharedBytes, Kernel.sizes().SharedBytesPerSm);
  EmptyMemory In;
  StringMap<sampler::OwnedBuffer *> Variables;
  for (auto [Each, Address] : zip(Code.Variables, Run.Variables)) {
    if (Each.Bytes > budget::SampledVariableBytes) {
      Address = In.addressOf("&" + Each.Symbol);
      continue;
    }
    sampler::OwnedBuffer &New =
        *(Variables[Each.Symbol] = &In.addVariable(Each.Bytes));
    Address = New.Begin;
    if (Each.Initial && !Each.IsVisible) {
      copy(*Each.Initial, New.Data);
      New.setKnown(0, Each.Bytes, true);
    }
  }
  for (const KernelInput &Input : Kernel.inputs()) {
    const auto *Parameter = dyn_cast<Argument>(Input.Holder);
    sampler::OwnedBuffer *Into =
        Parameter ? &Run.Parameters : Variables.lookup(Input.Holder->getName());
    uint64_t Place =
        Input.Offset +
        (Parameter
             ? Kernel.sites().Objects.placeOfArgument(Parameter->getArgNo())
             : 0);
    if (Into && !Input.InMap && Input.Bytes <= sizeof(uint64_t) &&
        Place + Input.Bytes <= Into->Bytes)
      if (std::optional<uint64_t> Bits = bitsOf(Input, Call, In))
        Into->write(Place, &*Bits, Input.Bytes);
  }
  // The IR alone lists no pointers among the inputs.
  for (const ObjectTable::Entry &Each : Kernel.sites().Objects.objects())
    if (Each.Is == sampler::Object::Pointee &&
        !Run.Parameters.isKnown(Each.Place, sizeof(uint64_t))) {
      uint64_t Address = In.addressOf(Each.Name);
      Run.Parameters.write(Each.Place, &Address, sizeof(Address));
    }

  sampler::Sample Taken =
      sampler::sample(Code, Run, In,
                      {budget::FewestSamplerSteps,
                       Call.Assumed.empty() ? budget::SamplerSteps
                                            : budget::SamplerStepsOnGuesses});
  if (Allowance)
    Allowance->spend(Taken.Steps / budget::SamplerStepsPerStep);
  return std::make_shared<sampler::Statistics>(std::move(Taken.Seen));
}

} // namespace roofline
