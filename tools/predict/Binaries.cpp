#include "tools/predict/Binaries.h"

#include "support/Input.h"
#include "support/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {
namespace {

/// A prefix comes before any that begins it.
constexpr CudaLibrary CudaLibraries[] = {
    {"libcudart.", "cuda", false},      {"libcublasLt.", "cublasLt", true},
    {"libcublas.", "cublas", true},     {"libcudnn.", "cudnn", true},
    {"libcufft.", "cufft", true},       {"libcurand.", "curand", true},
    {"libcusparse.", "cusparse", true}, {"libcusolver.", "cusolver", true},
    {"libcutensor.", "cutensor", true}, {"libnccl.", "nccl", true},
    {"libnvrtc.", "nvrtc", false},      {"libnvidia-ml.", "nvml", false},
    {"libcuda.", "cu", false}};

struct ElfFile {
  std::set<std::string> Imports, Exports, SourceNames, MpiCalls;
  bool HasKernels = false;

  bool hasStaticRuntime() const {
    return HasKernels && !Imports.contains("__cudaRegisterFatBinary");
  }
};

/// Nothing unless it is a program or a shared library.
std::optional<ElfFile> readElf(const std::string &Path) {
  if (!sys::fs::is_regular_file(Path))
    return std::nullopt;
  auto Opened = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  const auto *Elf =
      Opened ? dyn_cast<object::ELFObjectFileBase>(Opened->getBinary())
             : nullptr;
  if (!Elf || Elf->isRelocatableObject())
    return std::nullopt;
  auto NameOf = [](const auto &Part) {
    return expectedToOptional(Part.getName()).value_or("");
  };
  ElfFile Found;
  for (const object::ELFSymbolRef &Symbol : Elf->getDynamicSymbolIterators()) {
    StringRef Name = NameOf(Symbol);
    bool IsImport = (expectedToOptional(Symbol.getFlags()).value_or(0) &
                     object::SymbolRef::SF_Undefined) != 0;
    if (!all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
      continue;
    if (libraryOfSymbol(Name))
      (IsImport ? Found.Imports : Found.Exports).emplace(Name);
    else if (IsImport && Name.starts_with("MPI_"))
      Found.MpiCalls.emplace(Name);
  }
  Found.HasKernels = any_of(Elf->sections(), [&](const auto &Section) {
    return NameOf(Section) == ".nvFatBinSegment";
  });
  if (Found.HasKernels)
    for (const object::ELFSymbolRef &Symbol : Elf->symbols())
      if (Symbol.getELFType() == ELF::STT_FILE)
        Found.SourceNames.emplace(sys::path::filename(NameOf(Symbol)));
  return Found;
}

class ImportFinder {
public:
  void add(const std::string &Path) {
    if (!addFile(Path))
      return;
    // "libm.so.6 => /lib/libm.so.6 (0x...)", or "=> not found".
    std::string Loaded =
        expectedToOptional(outputOf({"ldd", "--", Path})).value_or("");
    for (StringRef Line : split(Loaded, '\n')) {
      auto [Name, Place] = Line.trim().split(" => ");
      if (libraryOfFile(Name))
        Result.Libraries.emplace(Name);
      else
        addFile(Place.rsplit(" (").first.str());
    }
  }

  Expected<CudaImports> finish() {
    if (!Static.empty() && (!UsesRuntime || IsStaticNamed))
      return inputError(
          "'" + Static +
          "' has the CUDA runtime linked in, so the stand-in cannot replace "
          "it. Link it again with 'nvcc -cudart shared', with "
          "'-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared' for CMake, or with '-lcudart' "
          "in the place of '-lcudart_static'");
    std::erase_if(Result.Symbols, [&](const std::string &Name) {
      return Defined.contains(Name);
    });
    if (!IsStripped)
      Result.SourceNames = std::move(Names);
    return std::move(Result);
  }

  bool UsesRuntime = false, IsStaticNamed = false;
  std::string Static;

private:
  bool addFile(const std::string &Path) {
    std::optional<ElfFile> File =
        Seen.insert(Path).second ? readElf(Path) : std::nullopt;
    if (!File)
      return false;
    if (File->hasStaticRuntime() && Static.empty())
      Static = Path;
    UsesRuntime |= !File->Imports.empty() && !File->hasStaticRuntime();
    IsStripped |= File->HasKernels && File->SourceNames.empty();
    Result.Symbols.merge(File->Imports);
    Result.MpiCalls.merge(File->MpiCalls);
    Defined.merge(File->Exports);
    Names.merge(File->SourceNames);
    return true;
  }

  CudaImports Result;
  std::set<std::string> Seen, Defined, Names;
  bool IsStripped = false;
};

} // namespace

const CudaLibrary *libraryOfFile(StringRef Name) {
  const auto *Found = find_if(CudaLibraries, [&](const CudaLibrary &Each) {
    return Name.starts_with(Each.FilePrefix);
  });
  return Found == std::end(CudaLibraries) ? nullptr : Found;
}

const CudaLibrary *libraryOfSymbol(StringRef Name) {
  for (const CudaLibrary &Each : CudaLibraries)
    if (StringRef Rest = Name.ltrim('_');
        Rest.consume_front(Each.SymbolPrefix) && !Rest.empty() &&
        isUpper(Rest[0]))
      return &Each;
  return nullptr;
}

bool CudaImports::asksAboutKernels() const {
  return any_of(Symbols, [](StringRef Name) {
    return Name.starts_with("cudaOccupancy") || Name == "cudaFuncGetAttributes";
  });
}

// nvcc names the host code of k.cu "tmpxft_...-6_k.cudafe1.cpp", with the
// architecture before the last two parts if there are several.
std::vector<Compilation>
CudaImports::keepOwn(std::vector<Compilation> Sources) const {
  std::vector<Compilation> Own;
  if (SourceNames)
    copy_if(Sources, std::back_inserter(Own), [&](const Compilation &Job) {
      std::string Stem = (sys::path::stem(Job.File) + ".").str();
      return any_of(*SourceNames, [&](StringRef Name) {
        if (Name.starts_with("tmpxft_"))
          Name = Name.split('-').second.split('_').second;
        return Name.starts_with(Stem);
      });
    });
  return Own.empty() ? Sources : Own;
}

Expected<CudaImports> importsOf(ArrayRef<std::string> Command,
                                const std::string &BuildFolder) {
  ImportFinder Files;
  for (const std::string &Word : Command) {
    Files.add(Word);
    Files.IsStaticNamed |= Files.Static == Word && !Word.empty();
  }
  std::error_code Failure;
  if (!Files.UsesRuntime && Files.Static.empty() && !BuildFolder.empty())
    for (sys::fs::recursive_directory_iterator
             Each(BuildFolder, Failure, /*follow_symlinks=*/false),
         End;
         !Failure && Each != End; Each.increment(Failure)) {
      // CMake's probes of the compiler are there.
      if (sys::path::filename(Each->path()) == "CMakeFiles")
        Each.no_push();
      else if (sys::fs::can_execute(Each->path()))
        Files.add(Each->path());
    }
  return Files.finish();
}

std::set<std::string> exportsOf(const std::string &Library) {
  return readElf(Library).value_or(ElfFile()).Exports;
}

} // namespace roofline
