#include "runtime/shim/Recorder.h"

#include <charconv>
#include <cstring>
#include <utility>

namespace roofline {

void Recorder::put(std::string_view Word,
                   std::initializer_list<uint64_t> Numbers) {
  constexpr size_t MostNumbers = 9, MostLetters = 21;
  std::array<char, MostNumbers * MostLetters> Digits;
  char *End = Digits.data();
  for (uint64_t Number : Numbers) {
    *End++ = ' ';
    End = std::to_chars(End, Digits.end(), Number).ptr;
  }
  Text.append(Word).append(Digits.data(), End - Digits.data());
}

void Recorder::putCount(std::string_view Word, size_t Count) {
  if (Count == 0)
    return;
  put(Word, {Count});
  Text += '\n';
}

void Recorder::putCounts(size_t Dropped) {
  HasDropped |= Dropped != 0;
  putCount("dropped", Dropped);
  putCount("untimed", std::exchange(Untimed, 0));
  putCount("unnamed", Unnamed.exchange(0));
}

void Recorder::endWithName(std::string_view Name) {
  Text += ' ';
  for (char Letter : Name.empty() ? "?" : Name)
    Text += static_cast<unsigned char>(Letter) < ' ' ? '?' : Letter;
  Text += '\n';
}

size_t Recorder::kernelNumber(const LaunchLog::Kernel &Of) {
  auto [Entry, IsNew] = KernelNumbers.try_emplace(&Of, KernelNumbers.size());
  if (IsNew) {
    put("kernel", {Entry->second});
    Text += " " + (Of.Layout ? Of.Layout->Description : "-");
    endWithName(Of.Name);
  }
  return Entry->second;
}

size_t Recorder::shapeNumber(const KernelRecord &Record, const LaunchSize &Size,
                             const LaunchLog::Match &Launch) {
  size_t Kernel = kernelNumber(*Launch.Of);
  const std::array<uint32_t, 4> Rest{
      static_cast<uint32_t>(Kernel), Record.deviceId,
      static_cast<uint32_t>(Record.dynamicSharedMemory),
      static_cast<uint32_t>(Launch.Source)};
  ShapeKey.assign(reinterpret_cast<const char *>(Size.data()), sizeof(Size))
      .append(reinterpret_cast<const char *>(Rest.data()), sizeof(Rest))
      .append(Launch.Values);
  size_t Number = std::hash<std::string>()(ShapeKey) % Shapes.size();
  if (Shapes[Number] == ShapeKey)
    return Number;
  Shapes[Number].swap(ShapeKey);
  putCount("shared", static_cast<uint32_t>(Record.dynamicSharedMemory));
  put("shape", {Number, Kernel, Record.deviceId, Size[0], Size[1], Size[2],
                Size[3], Size[4], Size[5]});
  Text += {' ', static_cast<char>(Launch.Source)};
  for (size_t At = 0; At < Launch.Values.size(); At += sizeof(uint64_t)) {
    uint64_t Bits = 0;
    std::memcpy(&Bits, &Launch.Values[At], sizeof(Bits));
    put("", {Bits});
  }
  Text += '\n';
  return Number;
}

void Recorder::addKernel(const KernelRecord &Record) {
  auto Unsigned = [](int32_t Extent) { return static_cast<uint32_t>(Extent); };
  LaunchSize Size{Unsigned(Record.gridX),  Unsigned(Record.gridY),
                  Unsigned(Record.gridZ),  Unsigned(Record.blockX),
                  Unsigned(Record.blockY), Unsigned(Record.blockZ)};
  LaunchLog::Match Launch =
      Launches.claim(Record.correlationId, Record.name ? Record.name : "", Size,
                     Record.graphNodeId == 0);
  Covered.noteRecord(Record.correlationId);
  // It was still running at exit, or CUPTI had no room for its times.
  if (Record.start == 0 || Record.end < Record.start) {
    ++Untimed;
    return;
  }
  size_t Shape = shapeNumber(Record, Size, Launch);
  put("launch", {Shape, Record.streamId, Record.start, Record.end});
  Text += '\n';
}

void Recorder::addDevice(const CUpti_ActivityDevice5 &Record) {
  if (Record.isCudaVisible == 0)
    return;
  put("device", {Record.id, Record.numMultiprocessors,
                 Record.computeCapabilityMajor, Record.computeCapabilityMinor});
  endWithName(Record.name ? Record.name : "");
}

void Recorder::addBuffer(uint8_t *Buffer, size_t ValidBytes, size_t Dropped) {
  std::scoped_lock Held(Lock);
  CUpti_Activity *Record = nullptr;
  CUptiResult Status = CUPTI_SUCCESS;
  while (ValidBytes != 0 &&
         (Status = cuptiActivityGetNextRecord(Buffer, ValidBytes, &Record)) ==
             CUPTI_SUCCESS) {
    if (Record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      addKernel(*reinterpret_cast<const KernelRecord *>(Record));
    else if (Record->kind == CUPTI_ACTIVITY_KIND_DEVICE)
      addDevice(*reinterpret_cast<const CUpti_ActivityDevice5 *>(Record));
  }
  // An incomplete record hides the rest of its buffer.
  if (Status == CUPTI_ERROR_INVALID_KIND) {
    size_t Read = Record ? reinterpret_cast<uint8_t *>(Record) - Buffer +
                               sizeof(KernelRecord)
                         : 0;
    Dropped +=
        Read < ValidBytes ? (ValidBytes - Read) / sizeof(KernelRecord) : 0;
  } else if (Status != CUPTI_SUCCESS &&
             Status != CUPTI_ERROR_MAX_LIMIT_REACHED) {
    markIncomplete("CUPTI could not read its own records");
  }
  putCounts(Dropped);
  File.append(Text);
  Text.clear();
}

void Recorder::addWarning(std::string_view Message) {
  constexpr size_t MostWarnings = 5;
  std::scoped_lock Held(Lock);
  if (++Warnings > MostWarnings)
    return;
  Text += "warning";
  endWithName(Message);
  File.append(std::exchange(Text, {}));
}

void Recorder::markIncomplete(const std::string &Reason) {
  std::scoped_lock Held(Lock);
  if (std::exchange(IsIncomplete, true))
    return;
  // An exception may have left half a line.
  Text.resize(Text.rfind('\n') + 1);
  Text += "incomplete";
  size_t Begin = Text.size();
  endWithName(Reason);
  complain("the trace is incomplete:" +
           Text.substr(Begin, Text.size() - Begin - 1));
  File.append(std::exchange(Text, {}));
}

void Recorder::finish(size_t Dropped) {
  std::scoped_lock Held(Lock);
  putCounts(Dropped);
  if (Covered.lacksLastLaunch() && !HasDropped)
    markIncomplete("CUPTI gave no records of the last launches; another "
                   "profiler in the program may have taken them");
  File.append(std::exchange(Text, {}) + (IsIncomplete ? "" : "end\n"));
}

} // namespace roofline
