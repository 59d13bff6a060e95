#include "Memory.h"
#include "Scalar.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/xxhash.h"

#include <utility>

namespace roofline::reference {

uint64_t Memory::allocate(Space Where, std::optional<uint64_t> Size) {
  // Starting in the middle leaves room for negative offsets.
  uint64_t Start = (2 * Objects.size() + 3) << (OffsetBits - 1);
  if (Where == Space::Shared) {
    Start += (2 * SharedStarts.size() + 1) << (SharedOffsetBits - 1);
    SharedStarts.push_back(Start);
  }
  Objects.push_back({Where, Start, Size});
  return Start;
}

uint64_t Memory::sharedToGeneric(uint32_t Address) const {
  size_t Number = Address >> SharedOffsetBits;
  return Number < SharedStarts.size()
             ? SharedStarts[Number] >> 32 << 32 | Address
             : 0;
}

bool Memory::contains(uint64_t Address, uint64_t Size) const {
  uint64_t Number = Address >> OffsetBits;
  if (Number == 0 || Number > Objects.size() || Size >> OffsetBits ||
      (Address + Size) >> OffsetBits != Number)
    return false;
  std::optional<uint64_t> Limit = Objects[Number - 1].Size;
  uint64_t Offset = Address - Objects[Number - 1].Start;
  return !Limit || (Offset <= *Limit && Size <= *Limit - Offset);
}

Memory::Page &Memory::pageNumbered(uint64_t Number) {
  std::unique_ptr<Page> &Found = Pages[Number];
  if (Found)
    return *Found;
  Found = std::make_unique<Page>();
  auto Key = std::bit_cast<std::array<uint8_t, 16>>(std::array{Seed, Number});
  uint64_t Noise = llvm::xxh3_64bits(Key);
  for (Byte &Fresh : *Found) {
    Noise = Noise * 6364136223846793005u + 1; // Knuth's MMIX multiplier.
    Fresh.Value = Noise >> 56;
  }
  return *Found;
}

Memory::Byte &Memory::byteAt(uint64_t Address) {
  Object &Owner = objectAt(Address);
  if (Owner.RecentPageNumber != Address / PageSize) {
    Owner.RecentPageNumber = Address / PageSize;
    Owner.RecentPage = &pageNumbered(Owner.RecentPageNumber);
  }
  return (*Owner.RecentPage)[Address % PageSize];
}

Memory::Byte &Memory::read(uint64_t Address) {
  Byte &Touched = byteAt(Address);
  Space Where = objectAt(Address).Where;
  Shared.Read += Where == Space::Shared;
  if (Where == Space::Global) {
    ++Requested.Read;
    Unique.Read += !std::exchange(Touched.WasRead, true);
  }
  return Touched;
}

Memory::Byte &Memory::write(uint64_t Address) {
  Byte &Touched = byteAt(Address);
  Space Where = objectAt(Address).Where;
  Shared.Write += Where == Space::Shared;
  if (Where == Space::Global) {
    ++Requested.Write;
    Unique.Write += !std::exchange(Touched.WasWritten, true);
  }
  return Touched;
}

uint64_t Memory::load(uint64_t Address, unsigned Size, bool IsFloat) {
  uint64_t Value = 0, Undefined = 0;
  for (unsigned I = 0; I < Size; ++I) {
    const Byte &Loaded = read(Address + I);
    Value |= uint64_t(Loaded.Value) << 8 * I;
    Undefined |= uint64_t(Loaded.IsDefined ? 0 : 0xff) << 8 * I;
  }
  if (!Undefined)
    return Value;
  uint64_t Invented =
      IsFloat ? fromReal(int16_t(Value) / 32768.0, 8 * Size) : Value % 16;
  return (Value & ~Undefined) | (Invented & Undefined);
}

void Memory::store(uint64_t Address, unsigned Size, uint64_t Value) {
  for (unsigned I = 0; I < Size; ++I) {
    Byte &Stored = write(Address + I);
    Stored.Value = Value >> 8 * I;
    Stored.IsDefined = true;
  }
}

void Memory::copy(uint64_t To, uint64_t From, uint64_t Size) {
  // The ranges may overlap.
  llvm::SmallVector<Byte, 64> Source;
  for (uint64_t I = 0; I < Size; ++I)
    Source.push_back(read(From + I));
  for (uint64_t I = 0; I < Size; ++I) {
    Byte &Stored = write(To + I);
    Stored.Value = Source[I].Value;
    Stored.IsDefined = Source[I].IsDefined;
  }
}

void Memory::initialize(uint64_t Address, unsigned Size, uint64_t Value) {
  for (unsigned I = 0; I < Size; ++I)
    byteAt(Address + I) = {.Value = uint8_t(Value >> 8 * I), .IsDefined = true};
}

} // namespace roofline::reference
