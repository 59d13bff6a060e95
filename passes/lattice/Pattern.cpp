#include "passes/lattice/Pattern.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {

using Level = Pattern::Level;

Integer Pattern::extent() const {
  Integer Extent = 1;
  for (const Level &L : Levels)
    Extent += L.Stride * (L.Count - 1);
  return Extent;
}

Pattern Pattern::inSectors(int64_t SectorBytes) const {
  Integer Alignment = SectorBytes;
  for (const Level &L : drop_begin(Levels))
    Alignment = gcd(Alignment, L.Stride);
  Pattern Grown = *this;
  Grown.Start = floorDiv(Start, Alignment) * Alignment;
  Integer End = ceilDiv(Start + Levels[0].Count, Alignment) * Alignment;
  Grown.Levels[0].Count = End - Grown.Start + SectorBytes - Alignment;
  return Grown;
}

/// Folds each level into a lower one whose steps it continues.
static void mergeLevels(Pattern &P) {
  auto &Levels = P.Levels;
  sort(drop_begin(Levels),
       [](auto &A, auto &B) { return A.Stride < B.Stride; });
  for (size_t High = 1; High < Levels.size();) {
    auto *Low = find_if(ArrayRef(Levels).take_front(High), [&](auto &L) {
      return Levels[High].Stride % L.Stride == 0 &&
             Levels[High].Stride <= L.Stride * L.Count;
    });
    size_t Into = Low - Levels.begin();
    if (Into == High && Levels[High].Count != 1) {
      ++High;
      continue;
    }
    if (Into != High)
      Levels[Into].Count += (Levels[High].Count - 1) *
                            (Levels[High].Stride / Levels[Into].Stride);
    Levels.erase(Levels.begin() + High);
  }
}

bool appendNested(Pattern P, std::vector<Pattern> &Nested, Budget &Steps) {
  if (!Steps.spend())
    return false;
  mergeLevels(P);
  size_t Clash = 1;
  for (Integer Below = P.Levels[0].Count;
       Clash < P.Levels.size() && P.Levels[Clash].Stride >= Below; ++Clash)
    Below += P.Levels[Clash].Stride * (P.Levels[Clash].Count - 1);
  if (Clash == P.Levels.size()) {
    Nested.push_back(std::move(P));
    return true;
  }

  // Deal one level out into the fewest copies: either whole, or by residues
  // until its stride is a multiple of the level below, which then absorbs it.
  const Level &Low = P.Levels[Clash - 1], &High = P.Levels[Clash];
  size_t Dealt = Clash;
  Integer Copies = High.Count;
  if (Integer Period = lcm(Low.Stride, High.Stride);
      Period <= Low.Stride * Low.Count)
    Copies = lesser(Copies, Period / High.Stride);
  for (size_t I = 1; I < Clash; ++I)
    if (P.Levels[I].Count < Copies) {
      Dealt = I;
      Copies = P.Levels[I].Count;
    }
  const Level &Whole = P.Levels[Dealt];
  for (Integer I = 0; I < Copies; ++I) {
    Pattern Copy = P;
    Copy.Start += I * Whole.Stride;
    Copy.Levels[Dealt] = {Whole.Stride * Copies,
                          ceilDiv(Whole.Count - I, Copies)};
    if (!appendNested(std::move(Copy), Nested, Steps))
      return false;
  }
  return true;
}

/// Lengthens one level of \p Into so that it covers \p Later too, if that adds
/// no other byte.
static bool absorb(Pattern &Into, const Pattern &Later) {
  if (Into.Levels.size() != Later.Levels.size())
    return false;
  Integer Distance = Later.Start - Into.Start;
  size_t Differing = 0;
  for (const auto &[Mine, Theirs] : zip(Into.Levels, Later.Levels))
    Differing += Mine != Theirs ? 1 : 0;
  for (auto [Mine, Theirs] : zip(Into.Levels, Later.Levels)) {
    if (Differing != (Mine != Theirs ? 1 : 0) || Mine.Stride != Theirs.Stride ||
        Distance % Mine.Stride != 0 || Distance / Mine.Stride > Mine.Count)
      continue;
    Mine.Count = greater(Mine.Count, Distance / Mine.Stride + Theirs.Count);
    return true;
  }
  return false;
}

static void sortByStart(std::vector<Pattern> &Patterns) {
  sort(Patterns, [](auto &A, auto &B) { return A.Start < B.Start; });
}

std::optional<std::vector<Pattern>> tidy(std::vector<Pattern> Patterns,
                                         Budget &Steps) {

  for_each(Patterns, mergeLevels);
  for (size_t Round = 0, Before = 0;
       Round < budget::PatternRounds && Before != Patterns.size(); ++Round) {
    Before = Patterns.size();
    sortByStart(Patterns);
    for (Pattern &P : std::exchange(Patterns, {}))
      if (none_of(MutableArrayRef(Patterns).take_back(budget::PatternLookBack),
                  [&](Pattern &Kept) { return absorb(Kept, P); }))
        Patterns.push_back(std::move(P));
    for_each(Patterns, mergeLevels);
  }
  std::vector<Pattern> Nested;
  for (Pattern &P : Patterns)
    if (!appendNested(std::move(P), Nested, Steps))
      return std::nullopt;
  return Nested;
}

static Integer bytesIn(std::vector<Pattern> Patterns, const Integer &From,
                       const Integer &To, Budget &Steps);

/// Opens the patterns of the widest stride into their rows inside a window.
static Integer bytesByRows(ArrayRef<const Pattern *> Spanning,
                           const Integer &From, const Integer &To,
                           Budget &Steps) {
  if (From == To)
    return 0;
  Integer Widest = 0;
  for (const Pattern *P : Spanning)
    Widest = greater(Widest, P->Levels.back().Stride);
  std::vector<Pattern> Opened;
  for (const Pattern *P : Spanning) {
    if (P->Levels.back().Stride != Widest) {
      Opened.push_back(*P);
      continue;
    }
    Pattern Row = *P;
    Row.Levels.pop_back();
    for (Row.Start = From - mod(From - P->Start, Widest);
         Row.Start < To && Steps.spend(); Row.Start += Widest)
      Opened.push_back(Row);
  }
  return bytesIn(std::move(Opened), From, To, Steps);
}

/// In a window that every pattern spans, their union repeats.
static Integer bytesWhileSpanning(ArrayRef<const Pattern *> Spanning,
                                  const Integer &From, const Integer &To,
                                  Budget &Steps) {
  Integer Length = To - From, Period = 1;
  for (const Pattern *P : Spanning) {
    if (P->Levels.size() == 1)
      return Length;
    if (Period < Length)
      Period = lcm(Period, P->Levels.back().Stride);
  }
  if (Period >= Length)
    return bytesByRows(Spanning, From, To, Steps);
  return Length / Period * bytesByRows(Spanning, From, From + Period, Steps) +
         bytesByRows(Spanning, From, From + Length % Period, Steps);
}

static Integer bytesIn(std::vector<Pattern> Patterns, const Integer &From,
                       const Integer &To, Budget &Steps) {
  sortByStart(Patterns);
  SmallVector<const Pattern *> Spanning;
  auto Next = Patterns.begin();
  Integer Bytes = 0;
  for (Integer At = From; At < To && Steps.spend();) {
    for (; Next != Patterns.end() && Next->Start <= At; ++Next)
      Spanning.push_back(&*Next);
    Integer Until = Next == Patterns.end() ? To : lesser(To, Next->Start);
    erase_if(Spanning, [&](const Pattern *P) {
      Integer End = P->Start + P->extent();
      if (End > At)
        Until = lesser(Until, End);
      return End <= At;
    });
    if (!Spanning.empty())
      Bytes += bytesWhileSpanning(Spanning, At, Until, Steps);
    At = Until;
  }
  return Bytes;
}

std::optional<Integer> unionSize(std::vector<Pattern> Nested, Budget &Steps) {
  if (Nested.empty())
    return 0;
  Integer From = Nested[0].Start, To = From;
  for (const Pattern &P : Nested) {
    From = lesser(From, P.Start);
    To = greater(To, P.Start + P.extent());
  }
  Integer Bytes = bytesIn(std::move(Nested), From, To, Steps);
  if (Steps.exhausted())
    return std::nullopt;
  return Bytes;
}

} // namespace roofline
