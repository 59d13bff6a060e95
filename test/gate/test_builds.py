"""Compile commands, the cache, and parts of a project."""

import json
import os
import pty
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from checkout import NVCC, Checkout

SHARE = Path(shutil.which("roofline")).parents[1] / "share" / "roofline"


class CommandTest(Checkout):
    def test_nvcc_flags(self):
        self.write("my include/limits.cuh", "constexpr int FromHeader = 3;")
        self.write("build/flags.rsp", '-I"../my include" -DB=5,C=7')
        self.write(
            "src/matrix.cu",
            '#include "limits.cuh"\n'
            "static_assert(N * A * B * C * FromHeader == 11 * 2 * 5 * 7 * 3);\n"
            "static_assert(__CUDA_ARCH__ == 860 && __cplusplus == 202002);\n"
            "#if !__NVCC__ || !__CUDACC_EXTENDED_LAMBDA__ || !__CUDACC_RDC__ || defined(GONE)\n"
            "#error\n#endif\n",
        )
        self.configure(
            "env X=1 sccache /opt/none/bin/nvcc --options-file flags.rsp -DN=11 -DGONE -UGONE "
            "'--generate-code=arch=compute_75,code=[compute_75,sm_75]' -arch sm_86 "
            "-gencode=arch=compute_90,code=sm_90 -rdc=true -use_fast_math --expt-extended-lambda "
            "--expt-relaxed-constexpr -Xcompiler=-fPIC,-DA=2 -Xptxas -v --std c++20 -lineinfo"
        )
        self.accept("--gpu", "RTX 4090", "--verbose")
        self.assertIn("matrix.cu: dropped -fPIC '-Xptxas -v' -lineinfo\n", self.messages)
        words = ["analyze", "--builtin-headers", "-p", "build", "--gpu", "RTX 4090"]
        self.assertIn("saxpy", self.run_program("roofline", *words))

    def test_typed_flags_and_clang_commands(self):
        self.write("src/matrix.cu", "static_assert(__CUDA_ARCH__ == 750 && V == 1);")
        flags = ["--", "-arch=sm_75", "-Xcompiler", "-DV=1", "--expt-relaxed-constexpr"]
        self.run_program("roofline", "analyze", "--builtin-headers", "src/matrix.cu", *flags)
        self.configure("clang++ -fplugin=/absent/roofline.so --offload-arch=sm_75 -DV=1 -MD -MF d")
        self.accept()
        self.assertIn('"gpu": "T4"', self.baseline.read_text())

    def test_the_compiler_decides_the_macros(self):
        self.write("src/matrix.cu", "#ifndef __NVCC__\n#define __NVCC__ 0\n#endif\n")
        self.edit(
            "matrix.cu", "#endif", "#endif\nstatic_assert(__NVCC__ == IS && __CUDA_ARCH__ == AT);"
        )
        self.configure("ccache clang++-22 --cuda-gpu-arch=sm_80 -DIS=0 -DAT=800")
        self.accept()
        self.configure("/opt/clang/bin/nvcc -ccbin clang++ -arch=compute_80 -DIS=1 -DAT=800")
        self.accept("--gpu", "H100")

    def test_cuda_under_other_names(self):
        kernel = "__global__ void {}(float *a) {{ a[threadIdx.x] *= 2; }}\n"
        commands = {
            "wrapped": ("kokkos/bin/nvcc_wrapper -arch=sm_80", "#ifdef __CUDACC__\n%s#endif"),
            "behind_mpi": ("mpicxx -extended-lambda -arch=sm_80", "#ifdef __CUDACC__\n%s#endif"),
            "scripted": ("./compile.sh", "%s"),
            "host_form": ("g++", "#ifdef __CUDACC__\n%s#endif"),
            "host_only": ("nvcc_wrapper --host-only", "#ifdef __CUDACC__\n%s#endif"),
            "quoted": ("g++", '#include <absent.h>\nconst char *source = R"(%s)";'),
        }
        entries = []
        for name, (command, form) in commands.items():
            self.write(f"{name}.cpp", form % kernel.format(name))
            entries.append({"directory": "..", "file": f"{name}.cpp", "command": f"{command} -c"})
        self.write("build/compile_commands.json", json.dumps(entries))
        self.issues()
        names = {kernel["name"] for kernel in self.report["kernels"]}
        self.assertEqual(names, {"wrapped", "behind_mpi", "scripted"})


class CacheTest(Checkout):
    def compiled(self, *words, status=0):
        self.check("--verbose", *words, status=status)
        return sorted(re.findall(r"-fsyntax-only.*/(\w+)\.cu", self.messages))

    def test_what_it_is_keyed_on(self):
        self.accept()
        self.assertEqual(self.compiled(), [])
        self.edit("matrix.cu", "void turn", "// A comment.\nvoid turn")
        self.assertEqual(self.compiled(), ["matrix"])
        both = ["matrix", "vector"]
        self.edit("common.cuh", "#pragma once", "#pragma once\n")
        self.assertEqual(self.compiled(), both)
        self.write("card.yaml", "name: A100\nl2-mib: 41")
        self.write(".roofline.yaml", "gpu-files: [card.yaml]")
        self.assertEqual(self.compiled(), [])
        self.configure(NVCC + " -DOTHER")
        self.assertEqual(self.compiled(), both)
        self.assertEqual(self.compiled("--no-cache"), both)
        for entry in (self.scratch / "cache").rglob("llvmcache-*"):
            entry.write_bytes(entry.read_bytes()[:-100])
        self.assertEqual(self.compiled(), both)
        self.assertEqual(self.compiled(), [])

    def test_runs_at_once_agree(self):
        words = "roofline check -p build --builtin-headers --format json --cache-dir shared".split()
        runs = [subprocess.Popen(words, cwd=self.root, stdout=subprocess.PIPE) for _ in range(4)]
        reports = {run.communicate()[0].decode() for run in runs}
        self.assertEqual(reports, {self.run_program(*words, status=1)})

    def test_progress_is_for_terminals(self):
        self.accept("--no-cache")
        self.assertNotIn("[0/2]", self.messages)
        screen, terminal = pty.openpty()
        words = "roofline check -p build --builtin-headers --no-cache".split()
        subprocess.run(words, cwd=self.root, stdout=subprocess.DEVNULL, stderr=terminal)
        self.assertIn(b"[0/2] matrix.cu", os.read(screen, 4096))


class PartTest(Checkout):
    def files(self, *words, status=0):
        self.issues(*words, status=status)
        return [Path(path).stem for path in self.report["check"]["files"]]

    def test_since_and_named_files(self):
        self.write("src/only here.cuh", "")
        self.edit("matrix.cu", "constexpr", '#include "only here.cuh"\nconstexpr')
        self.accept()
        self.write(".gitignore", "build")
        self.git("init", "-q")
        self.git("add", ".")
        self.git("commit", "-qm", "Start")
        self.write("notes.txt", "")
        self.assertEqual(self.files("--since", "HEAD"), [])
        self.write("src/only here.cuh", "// Changed.")
        for cache in ["--no-cache"], []:
            self.assertEqual(self.files("--since", "HEAD", *cache), ["matrix"])
        self.assertEqual(self.files("src/only here.cuh"), ["matrix"])
        self.assertEqual(self.files("src/vector.cu"), ["vector"])
        self.write("CMakeLists.txt", "")
        self.assertEqual(self.files("--since", "HEAD"), ["matrix", "vector"])
        self.check("--since", "nowhere", status=2)
        self.assertIn("cannot tell what has changed since 'nowhere'", self.messages)

    def test_shards_merge_into_the_whole(self):
        self.accept()
        self.edit("common.cuh", "*= by", "*= x[i + count]")
        self.edit("matrix.cu", "Side = 4096", "Side = 2048")
        for shard in 1, 2, 3:
            status = 1 if shard < 3 else 0
            self.write(
                f"{shard}.json",
                self.check("--shard", f"{shard}/3", "--format", "json", status=status),
            )
        for form in "text", "sarif":
            self.assertEqual(
                self.check("--merge", "1.json", "2.json", "3.json", "--format", form, status=1),
                self.check("--format", form, status=1),
            )
        self.check("--merge", "1.json", "3.json", status=2)
        self.assertIn("shard 2/3 is missing", self.messages)
        self.check("--shard", "0/3", status=2)


class ToolTest(Checkout):
    def test_a_compiler_cache_does_not_lose_a_report_silently(self):
        flags = self.run_program("roofline", "flags").split()
        compile_ = ["clang++", *flags, "-fplugin-arg-roofline-json=r.json", "--cuda-gpu-arch=sm_80"]
        compile_ += ["--cuda-device-only", "-w", "-S", "src/vector.cu", "-o", "v.ptx"]
        self.run_program(*compile_)
        self.assertEqual(self.messages, "")
        for _ in "miss", "hit":
            self.run_program("env", f"CCACHE_DIR={self.scratch}/c", "ccache", *compile_)
            self.assertIn("it does not write the report to 'r.json'", self.messages)

    @unittest.skipUnless("CUDA_PATH" in os.environ, "needs nvcc")
    def test_the_cmake_helper(self):
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\n"
            f'include("{SHARE}/cmake/RooflineCheck.cmake")\n'
            "add_library(v src/vector.cu)\nadd_library(m src/matrix.cu)\n"
            "target_compile_definitions(v PRIVATE N=4)\nroofline_check(v GPU A100)\n",
        )
        compiler = f"-DCMAKE_CUDA_COMPILER={shutil.which('nvcc')}"
        self.run_program("cmake", "-B", "b", "-GNinja", compiler, "-DCMAKE_CUDA_ARCHITECTURES=80")
        failed = self.run_program("cmake", "--build", "b", "-t", "roofline-check", status=1)
        self.assertIn("roofline-uncoalesced", failed)
        self.run_program("cmake", "--build", "b", "-t", "roofline-update-baseline")
        self.run_program("cmake", "--build", "b", "-t", "roofline-check")
        names = {kernel["name"] for kernel in json.loads(self.baseline.read_text())["kernels"]}
        self.assertEqual(names, {"saxpy", "masses", "iterate", "scale<float>"})
