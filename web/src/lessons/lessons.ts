// Each lesson makes one point. Its id is in links, so it never changes; its text is in `<id>.ll`.
import type { Options } from "irlens";

export interface Lesson {
  id: string;
  topic: string;
  title: string;
  says: string;
  /** The cursor starts on the first line that holds this. */
  focus: string;
  options?: Options;
  text: string;
}

const texts = import.meta.glob<string>("./*.ll", { query: "?raw", import: "default", eager: true });

const inTopic = (topic: string, lessons: Omit<Lesson, "topic" | "text">[]): Lesson[] =>
  lessons.map((lesson) => ({ ...lesson, topic, text: texts[`./${lesson.id}.ll`] ?? "" }));

export const LESSONS = [
  ...inTopic("Start here", [
    {
      id: "welcome",
      title: "Welcome",
      says: "Paste LLVM IR over this example. Beside each line is what it can be, from −∞ to +∞ and NaN; click a line to see why. Here `%mean` can be NaN, if `%count` is 0.",
      focus: "%mean =",
    },
  ]),
  ...inTopic("Floating point", [
    {
      id: "signed-zero",
      title: "Signed zero",
      says: "Adding +0 turns −0 into +0, so `%plus` is never −0 and cannot be replaced by `%x`. Adding −0 changes nothing. Division tells the two zeros apart.",
      focus: "%plus =",
    },
    {
      id: "nan-sources",
      title: "Where NaN comes from",
      says: "No input is NaN, yet four lines can make one: ∞ − ∞, 0 × ∞, 0 / 0 and the root of a negative. `%spread` only passes one on, and `%safe` is never NaN.",
      focus: "%spread =",
    },
    {
      id: "from-c",
      title: "From C to the line with the NaN",
      says: "This is the C in the comment after `clang -O1 -g -gembed-source -S -emit-llvm`, tidied. The variance is never negative on paper, but rounding makes it so: Findings has the source line and an input. Change `sqrt`'s operand from `%var` to `%safe`, and the finding goes.",
      focus: "%root =",
      options: { view: { tab: "findings" } },
    },
    {
      id: "nnan",
      title: "What nnan really promises",
      says: "`nnan` prevents nothing: it makes a NaN poison. So the test for NaN after it is always false, `%bad` is always poison, and freezing that can give anything, NaN included.",
      focus: "%q =",
    },
    {
      id: "overflow",
      title: "Overflow",
      says: "`half` ends at 65504. The square of a byte just fits; the square of a 16-bit number can be infinite.",
      focus: "%overflows =",
    },
    {
      id: "denormals",
      title: "Denormal modes",
      says: "A finite, nonzero x over itself is exactly 1, unless subnormals are flushed to zero: then it can be 0 / 0.",
      focus: "%risky =",
    },
    {
      id: "branches",
      title: "What a branch teaches",
      says: "Past `x > 0`, the logarithm is never NaN. But failing the test does not mean x ≤ 0, since NaN fails too. Click each use of `%x`.",
      focus: "%rest =",
    },
    {
      id: "normalise",
      title: "A safe normalise",
      says: "Dividing by a length gives NaN for 0, and ∞ for a number whose square underflows. A small constant under the root rules out both.",
      focus: "%unit =",
    },
    {
      id: "clamp",
      title: "Two ways to clamp",
      says: "`maxnum` drops a quiet NaN and `maximum` keeps it, so only the first clamp always gives a number from 0 to 1.",
      focus: "%drops =",
    },
    {
      id: "bits",
      title: "A float made of bits",
      says: "Any fraction under the exponent of 1.0 is a number from 1 to 2. Subtracting 1 gives one that is at least +0 and below 1.",
      focus: "%unit =",
    },
    {
      id: "fma-zero",
      title: "When LLVM is wrong",
      says: "With two roundings, x² + y is never −0. With one, a tiny negative sum can round to −0, though LLVM 22 says that it cannot.",
      focus: "%once =",
      options: { llvm: true },
    },
    {
      id: "before-after",
      title: "Before and after",
      says: "Removing `+ 0.0` looks harmless, but the result loses a fact: it was never −0.",
      focus: "%r =",
      options: { view: { tab: "compare" } },
    },
    {
      id: "needs-nsz",
      title: "A rewrite that needs nsz",
      says: "On paper, −(x − y) is y − x. But when x equals y, one gives −0 and the other +0. With `nsz`, the sign of a zero may be either: apply that in Compare, and the rewrite is proved correct.",
      focus: "%swapped =",
      options: { view: { tab: "compare" } },
    },
    {
      id: "leaking-flag",
      title: "A flag that leaks",
      says: "The negation moves below the `select` and takes its `ninf` along. There it also sees `%y`, of which nothing was promised, so an infinite `%y` becomes poison. A flag may move only as far as its promise reaches.",
      focus: "%result = fneg",
      options: { view: { tab: "compare" } },
    },
  ]),
  ...inTopic("Loops", [
    {
      id: "ordered-sum",
      title: "An ordered sum",
      says: "Each addition rounds, so this sum must be added in order. `reassoc` allows regrouping; try the fix in the inspector.",
      focus: "%sum =",
    },
    {
      id: "min-max",
      title: "Flags for min and max",
      says: "A compare and a select look like a maximum, but they count as a reduction only with `nnan nsz` on both. Try the fix in the inspector.",
      focus: "%best =",
    },
    {
      id: "scan",
      title: "A scan against a reduction",
      says: "The loop stores each partial sum, which makes this a scan. Delete the `store` and it becomes a reduction.",
      focus: "%sum =",
    },
    {
      id: "closed-forms",
      title: "Recurrences without a name in LLVM",
      says: "Adding a counter gives a polynomial, multiplying by a constant gives a geometric sequence, and a string hash is linear.",
      focus: "%triangle =",
    },
    {
      id: "stack-slots",
      title: "Unoptimised code",
      says: "At -O0, variables live in stack slots. irlens follows them: the loop runs 10 times, so the result cannot reach zero.",
      focus: "test:",
    },
  ]),
  ...inTopic("LLVM's passes", [
    {
      id: "ssa",
      title: "Building SSA form",
      says: "`clang -O0` keeps each variable in a stack slot. `mem2reg` turns the slots into values, and puts a `phi` wherever two paths bring different ones: at the loop's head, and after the `if`. `limit` is never assigned to, so it needs none.",
      focus: "%total = alloca",
      options: { passes: "mem2reg", view: { tab: "compare" } },
    },
    {
      id: "vectorised-sum",
      title: "A sum before and after vectorising",
      says: "The vectoriser keeps four partial sums in one vector, adds them up after the loop, and keeps the old loop for what is left over. That regroups the additions: delete `reassoc`, and it refuses.",
      focus: "%next =",
      options: { passes: "loop-vectorize<4>", view: { tab: "compare" } },
    },
  ]),
  ...inTopic("GPUs", [
    {
      id: "flags-through-calls",
      title: "Shader flags through calls",
      says: "`@shade` has no `double` of its own, but inherits two flags from its callee. The division alone needs the second one.",
      focus: "%third =",
      options: { view: { tab: "shader" } },
    },
    {
      id: "sincos",
      title: "The sincos split",
      says: "The hardware has no native `sincos`, so with native functions allowed the call splits into `native_sin` and `native_cos`.",
      focus: "%sine =",
      options: { useNative: "all", prelink: true },
    },
    {
      id: "pow",
      title: "Folding library calls",
      says: "A call on a constant becomes a constant, and a square becomes one multiplication. A fifth power would round differently, so it needs fast-math flags.",
      focus: "%stays =",
    },
  ]),
];

export const WELCOME = LESSONS[0] as Lesson;
