#include "runtime/shim/Parameters.h"

#include "runtime/shim/TraceFile.h"

#include <cstring>
#include <cuda.h>
#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace roofline {

std::map<std::string, ParameterLayout>
readParameterTable(const std::string &Path) {
  std::map<std::string, ParameterLayout> Table;
  std::ifstream File(Path);
  if (!File)
    return Table;
  std::string Word;
  int Version = 0;
  bool IsSound = File >> Word >> Version && Word == ParametersMagic &&
                 Version == TraceVersion;
  ParameterLayout *Current = nullptr;
  for (std::string Rest;
       IsSound && File >> Word && std::getline(File >> std::ws, Rest);) {
    if (Word == "kernel") {
      Current = &Table[Rest.substr(0, Rest.find('\r'))];
      continue;
    }
    std::istringstream Fields(Rest);
    std::string Description;
    ScalarPlace Place{};
    char Type = 0;
    IsSound = Current && Word == "scalar" &&
              Fields >> Type >> Place.Bytes >> Place.Index >> Place.Offset >>
                  Place.Packed >> Description &&
              Place.Bytes <= sizeof(uint64_t);
    if (!IsSound)
      break;
    Place.IsPointer = Type == PointerLetter;
    if (Current->Scalars.empty())
      Current->Description.clear();
    else
      Current->Description += ',';
    Current->Description += Type + std::to_string(Place.Bytes);
    Current->Description += Description;
    Current->Scalars.push_back(Place);
  }
  if (IsSound)
    return Table;
  complain("'" + Path +
           "' is damaged or of another version; no arguments are recorded");
  return {};
}

/// The kernel refuses a write from memory that is not there, where a load would
/// crash.
static bool isReadable(const void *At, size_t Bytes) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return false;
  bool Readable = write(Pipe[1], At, Bytes) == static_cast<ssize_t>(Bytes);
  close(Pipe[0]);
  close(Pipe[1]);
  return Readable;
}

static std::string_view packedBuffer(void **Extra) {
  const char *Buffer = nullptr;
  size_t Size = 0;
  for (; Extra && Extra[0] != CU_LAUNCH_PARAM_END; Extra += 2) {
    auto Key = reinterpret_cast<uintptr_t>(Extra[0]);
    if (Key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
      Buffer = static_cast<const char *>(Extra[1]);
    if (Key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT && Extra[1])
      Size = *static_cast<const size_t *>(Extra[1]);
  }
  return Buffer ? std::string_view(Buffer, Size) : "";
}

std::optional<std::string> copyScalars(const ParameterLayout &Layout,
                                       LaunchArguments From, bool Carefully) {
  std::string_view Packed = From.Pointers ? "" : packedBuffer(From.Extra);
  std::string Values(Layout.Scalars.size() * sizeof(uint64_t), 0);
  char *Next = Values.data();
  for (const ScalarPlace &Place : Layout.Scalars) {
    if (From.Pointers
            ? Carefully &&
                  !isReadable(static_cast<void *>(From.Pointers + Place.Index),
                              sizeof(void *))
            : Place.Packed + Place.Bytes > Packed.size())
      return std::nullopt;
    const char *At =
        From.Pointers ? static_cast<const char *>(From.Pointers[Place.Index]) +
                            Place.Offset
                      : Packed.data() + Place.Packed;
    if (Carefully && !isReadable(At, Place.Bytes))
      return std::nullopt;
    uint64_t Bits = 0;
    std::memcpy(&Bits, At, Place.Bytes);
    if (Place.IsPointer)
      Bits = Bits != 0 ? 1 : 0;
    std::memcpy(Next, &Bits, sizeof(Bits));
    Next += sizeof(Bits);
  }
  return Values;
}

} // namespace roofline
