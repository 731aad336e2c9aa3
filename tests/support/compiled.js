// What clang makes of the sources in tests/compiled, now.
import { join } from "node:path";
import { ROOT, run } from "./irlens.js";

export const LEVELS = [
  ["-O0"],
  ["-O1", "-fno-math-errno", "-fno-discard-value-names"],
  ["-O2", "-g"],
  ["-Os", "-ffast-math"],
  ["-O3", "-ffast-math", "-g", "-fno-discard-value-names"],
];
export const HOSTS = [
  "x86_64-linux-gnu -mavx2",
  "i686-linux-gnu",
  "aarch64-linux-gnu -march=armv8-a+sve",
  "riscv64-linux-gnu -march=rv64gcv",
  "powerpc64-linux-gnu",
  "arm64-apple-macos13",
  "x86_64-pc-windows-msvc",
];
export const DEVICES = ["amdgcn-amd-amdhsa -nogpulib", "nvptx64-nvidia-cuda", "wasm32-unknown-unknown -msimd128"];
export const SOURCES = { "numerics.c": [...HOSTS, ...DEVICES], "language.c": HOSTS, "objects.cpp": HOSTS };

export function compiled(source, target, flags) {
  const language = source.endsWith(".cpp") ? "-std=c++20" : "-std=gnu17";
  // A pragma there asks for strict FP, which clang refuses under fast math.
  const exact = source === "language.c" && flags.includes("-ffast-math") ? ["-ffp-model=precise"] : [];
  const file = join(ROOT, "tests/compiled/sources", source);
  const options = [language, ...`--target=${target}`.split(" "), ...flags, ...exact];
  return run("clang-22", ["-w", "-nostdlibinc", "-S", "-emit-llvm", ...options, file, "-o", "-"]);
}

/** Each source at each level, for the first targets. */
export const compiledModules = (targetCount) =>
  Object.entries(SOURCES).flatMap(([source, targets]) =>
    targets
      .slice(0, targetCount)
      .flatMap((target) =>
        LEVELS.map((flags) => [`${source} ${target} ${flags.join(" ")}`, compiled(source, target, flags)]),
      ),
  );
