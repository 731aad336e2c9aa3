// Valid modules that are large in one direction each.
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const single = (body, result) =>
  `define float @f(float %v0, i32 %n, i1 %c) {\nentry:\n${body}\n  ret float ${result}\n}\n`;

export const SHAPES = {
  functions: (size) =>
    lines(size, (i) => `define float @f${i}(float %x) {\n  %r = fmul float %x, %x\n  ret float %r\n}`),
  instructions: (size) =>
    single(
      lines(size, (i) => `  %v${i + 1} = ${i % 2 ? "fadd" : "fmul"} float %v${i}, %v${i >> 1}`),
      `%v${size}`,
    ),
  blocks: (size) =>
    single(
      `  br label %b0\n${lines(size, (i) => `b${i}:\n  %v${i + 1} = fadd float %v${i}, 1.0\n  %c${i} = fcmp olt float %v${i + 1}, 1.0e9\n  br i1 %c${i}, label %b${i + 1}, label %b${size}`)}\nb${size}:`,
      "%v1",
    ),
  "phi width": (size) =>
    single(
      `  switch i32 %n, label %b0 [${lines(size, (i) => `i32 ${i}, label %b${i}`)}]\n${lines(size, (i) => `b${i}:\n  br label %join`)}\njoin:\n  %r = phi float ${lines(size, (i) => `${i ? "," : ""}[ ${i}.0, %b${i} ]`)}`,
      "%r",
    ),
  "loop depth": (size) =>
    single(
      `  br label %h0\n${lines(size, (i) => `h${i}:\n  %v${i + 1} = phi float [ %v${i}, %${i ? `h${i - 1}` : "entry"} ], [ %r, %l${i} ]\n  br label %h${i + 1}`)}\nh${size}:\n  %r = fadd float %v${size}, 1.0\n  br label %l${size - 1}\n${lines(size, (i) => `l${i}:\n  br i1 %c, label %h${i}, label %${i ? `l${i - 1}` : "done"}`)}\ndone:`,
      "%r",
    ),
  "loops in a row": (size) =>
    single(
      `  br label %h0\n${lines(size, (i) => `h${i}:\n  %p${i} = phi float [ %v${i}, %${i ? `h${i - 1}` : "entry"} ], [ %v${i + 1}, %h${i} ]\n  %v${i + 1} = fadd float %p${i}, %v0\n  br i1 %c, label %h${i}, label %h${i + 1}`)}\nh${size}:`,
      `%v${size}`,
    ),
  "stack slots": (size) =>
    single(
      `${lines(size, (i) => `  %s${i} = alloca float\n  store float 1.0, ptr %s${i}`)}\n  br label %b0\n${lines(size, (i) => `b${i}:\n  br i1 %c, label %t${i}, label %b${i + 1}\nt${i}:\n  %x${i} = load float, ptr %s${i >> 1}\n  store float %x${i}, ptr %s${i}\n  br label %b${i + 1}`)}\nb${size}:`,
      "%v0",
    ),
  "call chain": (size) =>
    `${lines(size, (i) => `define ${i ? "internal " : ""}float @f${i}(float %x) {\n  %r = call float @f${i + 1}(float %x)\n  ret float %r\n}`)}\ndefine internal float @f${size}(float %x) {\n  ret float 1.0\n}\n`,
  "metadata chain": (size) =>
    `${single("  %r = fneg float %v0, !note !0", "%r")}${lines(size, (i) => `!${i} = !{!${i + 1}}`)}\n!${size} = !{}\n`,
  "vector width": (size) =>
    single(
      `  %w = fadd <${size} x float> splat (float 1.0), <${lines(size, (i) => `${i ? "," : ""}float ${i}.0`)}>`,
      "%v0",
    ),
  "line length": (size) => SHAPES.instructions(size).replaceAll("\n", " "),
};

// Modules in which one thing could be repeated for each of another.
export const CROSSED_SHAPES = {
  "stack slots and back edges": (size) =>
    single(
      `${lines(size, (i) => `  %s${i} = alloca float\n  store float 1.0, ptr %s${i}`)}\n  br label %head\nhead:\n  switch i32 %n, label %done [${lines(size, (i) => `i32 ${i}, label %b${i}`)}]\n${lines(size, (i) => `b${i}:\n  %x${i} = load float, ptr %s${(i + 1) % size}\n  store float %x${i}, ptr %s${i}\n  br label %head`)}\ndone:`,
      "%v0",
    ),
  "tables of zeros": (size) => lines(size, (i) => `@t${i} = constant [65536 x float] zeroinitializer`),
  "sines of one angle": (size) =>
    single(
      lines(size, (i) => `  %w${i} = call float @_Z3${i % 2 ? "sin" : "cos"}f(float %v0)`),
      "%v0",
    ),
  "errors beside one wide type": (size) =>
    `%wide = type { ${lines(size, (i) => `${i ? "," : ""}float`)} }\n${lines(size, (i) => `define void @f${i}() {\n  load %wide, ptr %nowhere\n  ret void\n}`)}`,
};
