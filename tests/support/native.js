// Runs IR natively, with a line of output for each value that it shows.
import { join } from "node:path";
import { run, scratch } from "./irlens.js";

const SHOW = `
@format = private constant [6 x i8] c"%llu\\0A\\00"
declare i32 @printf(ptr, ...)
define void @show(i64 %bits) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %bits)
  ret void
}
`;

/** The module has a `main`, and may call `void @show(i64)`. `extra` are further arguments for clang. */
export function shownBy(module, ...extra) {
  const executable = join(scratch, "shown");
  run("clang-22", ["-O0", "-w", "-fuse-ld=lld-22", ...extra, "-x", "ir", "-", "-lm", "-o", executable], {
    input: module + SHOW,
  });
  return run(executable, []).trim().split("\n").map(BigInt);
}
