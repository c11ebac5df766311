import { join } from "node:path";
import { expect, test } from "vitest";
import { readOrc } from "../../src/formats/orc/read.js";
import { DISK } from "../../src/tasks/disk.js";
import { LIBRARY } from "../../src/orc/library.js";
import { run } from "../../src/tasks/run/run.js";
import { scratchFolder, whynet } from "../support/cli.js";
import { linesOf, ranOrc } from "../support/orc.js";

/** A program a line, and after the arrow its lines of output with ` / ` between them. */
function examples(text: string): string[][] {
  return text
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/ +==> ?/));
}

test.each(
  examples(String.raw`
  (1 | 2) >x> x * 10 ==> 10 / 20
  x + 1 <x< (Rwait(5) >> 1 | Rwait(2) >> 2) ==> 3
  stop ; Ift(false) ; 3 ; 4 ==> 3
  val x = stop  def f(_) = 1  f(x) | x ==> 1
  val (a, [b, _] as c) = (1, [2, 3]) | 5  # (a, b, c) ==> (1, 2, [2, 3])
  def f(0) = "zero"  def f(n) if (n <: 0) = "less"  def f(_) = "more"  map(f, [0, -1, 1]) ==> ["zero", "less", "more"]
  def f(0) = 1  def f(_) = 2  f(stop) ==> 2
  val r = {. a = 1, b = 2 .} + {. b = 3 .}  r >{. b = x .}> (r, x) ==> ({. a = 1, b = 3 .}, 3)
  val twice = {. apply = (lambda(x) = 2 * x), unapply = (lambda(x) = Ift(x % 2 = 0) >> x / 2) .}  def f(twice(n)) if (n :> 1) = n  def f(_) = 0  map(f, [twice(4), 3, 2]) ==> [4, 0, 0]
  type Tree[A] = Node(Tree[A], A) | Leaf()  Node(Leaf(), 1) >Node(Leaf(), v) as t> (v, t) ==> (1, Node(Leaf(), 1))
  def class Box(n) = val r = Ref(n)  def add(k) = r := r? + k >> r?  stop  # Box(1).add(2) ==> 3
  def f[A](lambda(A) :: A, List[A]) :: A  def f(g :: lambda(A) :: A, x:_) = g(x) :!: A  f[Integer]((0-), [1]) {- a {- b -} -} ==> -1
  (2 ** 70, 7 / -2, -7 % 2, 2 ** 53 + 1 - 2, 2 ** -1) ==> (1180591620717411303424, -3, -1, 9007199254740991, 0.5)
  (0.1 + 0.2, 1.50 * 2, 1.0 / 4, 1 / 3.0, 1e3, 1 = 1.0, 1.5 / 0) ==> (0.3, 3.00, 0.25, 0.3333333333333333, 1E+3, true, Infinity)
  (Floor(-1.5), Ceil(1.2), sqrt(9), abs(-2), signum(-3), min(1, 2), max("a", "b")) ==> (-2, 2, 3.0, 2, -1, 1, "b")
  Print("a") >> Println(["\u0041\n"]) >> "b" + 1 + null ==> a["A\n"] / "b1null"
  1 / 0 ; 2 ==> Error: orc.error.runtime.JavaException: java.lang.ArithmeticException: BigInteger divide by zero / 2
  val toString = {. __proto__ = 1 .}  toString.__proto__ | "a".valueOf ==> Error: orc.error.runtime.NoSuchMemberException: "a" has no member "valueOf". / 1
  (filter(lambda(x) = x :> 1, [1, 2, 3]), reverse([1, 2]), init([1, 2]), last([1, 2]), index([4, 5], 1), concat([[1], [], [2]])) ==> ([2, 3], [2, 1], [1], 2, 5, [1, 2])
  (foldl((-), 9, [1, 2]), foldr((-), 0, [5, 2]), foldl1((-), [5, 2, 1]), foldr1((-), [5, 2, 1]), afold((+), ["a", "b", "c"]), cfold((+), [1, 2, 3])) ==> (6, 3, 2, 4, "abc", 6)
  (zip([1, 2], [3]), unzip([(1, 2), (3, 4)]), take(1, [1, 2]), drop(1, [1, 2]), member(2, [1]), length([1, 1]), empty([])) ==> ([(1, 3)], ([1, 3], [2, 4]), [1], [2], false, 2, true)
  (sort([3, 1, 2, 1]), sortUnique([3, 1, 3]), merge([1, 3], [2]), mergeUnique([1, 2], [2]), sortBy((:>), [1, 2])) ==> ([1, 1, 2, 3], [1, 3], [1, 2, 3], [1, 2], [2, 1])
  group([(1, "a"), (1, "b"), (2, "c"), (1, "d")]) ==> [(1, ["a", "b"]), (2, ["c"]), (1, ["d"])]
  (rangeBy(0, 5, 2), sum([1, 2]), product([]), and([true, false]), or([true, false]), minimum([2, 1]), maximum([2, 1])) ==> ([0, 2, 4], 3, 1, false, true, 1, 2)
  (por([(lambda() = stop), (lambda() = true)]), pand([(lambda() = false), (lambda() = stop)]), all(Let, []), any(Let, [false])) ==> (true, false, true, false)
  (curry((-))(3)(1), uncurry(curry((-)))(3, 1), flip((-))(3, 1), compose((0-), abs)(2), defer2((+), 1, 2)(), ignore(constant(1))(2)) ==> (2, 2, -2, -2, 3, 1)
  collect(lambda() = while(lambda(n) = n <: 3, lambda(n) = n + 1)(0)) ==> [0, 1, 2]
  alt([(lambda() = stop), (lambda() = 2), (lambda() = 3)]) >x> seqMap(Println, [x, 1]) >> join([]) ==> 2 / 1 / signal
  takePubs(2, lambda() = metronome(10) >> Rtime()) ; "not reached" ==> 0 / 10
  takePubs(0, lambda() = 1) ; takePubs(3, lambda() = 1) ==> 1
  (timeout(Rwait(5) >> 1, 9), timeout(Rwait(9), 5)) ==> (Some(1), None())
  (lines("a\r\nb\n"), words(" a  b"), unwords(["a", "b"]), unlines(["a"]), characters("hi"), "hello".substring(1, 3)) ==> (["a", "b"], ["a", "b"], "a b", "a\n", ["h", "i"], "el")
  (Read("(1, [-2.0], {. a = true .})"), Write("a"), WriteJSON(ReadJSON("{\"a\": [1.5]}"))) ==> ((1, [-2.0], {. a = true .}), "\"a\"", "{\"a\":[1.5]}")
  (arrayToList(sliceArray(listToArray([1, 2, 3]), 1, 3)), Table(3, lambda(i) = i * i)(2), Array(1, "int")(0)?) ==> ([2, 3], 4, 0)
  val a = Ref(1)  val b = Ref(2)  swap(a, b) >> (a?, b?) ==> (2, 1)
  val c = Cell()  c.readD() ; c.write(1) >> c.write(2) ; c? ==> 1
  val c = BoundedChannel(0)  c.putD(1) ; (c.put(2) >> Rtime() | Rwait(5) >> c.get() >> stop) ==> 5
  val c = Channel()  c.put(1) >> (c.close() >> Rtime() | Rwait(3) >> c.get() >> c.get()) ==> 3
  val n = Counter(2)  n.onZero() >> Rtime() | upto(2) >i> Rwait(i) >> n.dec() >> stop ==> 1
  val s = Semaphore(0)  s.snoop() >> s.release() >> stop | Rwait(1) >> withLock(s, lambda() = 7) ==> 7
  Intervals().union(Interval(1, 3)).union(Interval(5, 6)).union(Interval(3, 4)) >s> map(s.spans, [3, 4, 5]) ==> [true, false, true]
  def slow() = Rwait(5) >> Println("on")  Let(MakeSite(slow)() | Rwait(1) >> 1) ==> 1 / on
  Vclock(IntegerTimeOrder) >> Vawait(0) >> (Vawait(5) | Vawait(2)) >> Vtime() ==> 2 / 5
  def count(n) = if n = 0 then [] else n : count(n - 1)  length(count(20000)) ==> 20000
  def nest(0) = stop  def nest(n) = nest(n - 1) ; stop  # nest(20000) ; 1 ==> 1
  `),
)("%s", async (program, output) => {
  expect((await linesOf(program)).join(" / ")).toBe(output);
});

test("every function of the library compiles", () => {
  for (const name of LIBRARY.keys())
    if (/^\p{L}/u.test(name)) expect(readOrc(name, "test.orc", DISK).kind).toBe("publish");
});

test.each([
  ["1 |\n  (2 >x> )", 2, /Expected an expression, but found "\)"/],
  ["val x = 1\n(x, x)", 2, /write "#" between them/],
  ["val x = 1\r\nif x == 1 then 1 else 2", 2, /To compare, write "="/],
  ["val x = 1\nif x < 2 then 1 else 2", 2, /"<:" and ":>"/],
  ['1 |\n"open', 2, /string is not closed/],
  ["1\n{- {- -}", 2, /comment is never closed/],
  ["1 |\n\nPrintLn(1)", 3, /"PrintLn". Did you mean "Println"/],
  ["\nHotel(1)", 2, /stub in --scenario/],
  ['\nPrompt("?")', 2, /"Prompt" of Orc's library is not provided/],
  ['\nimport class File = "java.io.File"\n1', 2, /is Java code/],
  ["def f(x) = 1\ndef f(x, y) = 2\nf(1)", 2, /has 1 parameter/],
  ["\n(1, 1) >(x, x)> x", 2, /occurs twice/],
  ['\ninclude "missing.inc"\n1', 2, /no such file/],
  [`\n${"~(".repeat(700)}true${")".repeat(700)}`, 2, /nested/],
  [`\n${"(".repeat(100_000)}`, 2, /nested/],
])("bad input points at its line (%#)", async (content, line, message) => {
  await expect(ranOrc(content)).rejects.toMatchObject({ line, message: expect.stringMatching(message) });
});

test("a file includes others beside it, but not itself", async () => {
  const folder = scratchFolder({
    "a.orc": 'include "lib/b.inc"\nf()',
    "lib/b.inc": 'include "c.inc"\ndef f() = c',
    "lib/c.inc": "val c = 1",
    "d.orc": 'include "d.inc"\n1',
    "d.inc": '\ninclude "d.inc"',
  });
  expect(await run(join(folder, "a.orc"))).toMatchObject({ lines: ["1"] });
  expect(await run(join(folder, "d.orc"))).toMatchObject({ error: { file: join(folder, "d.inc"), line: 2 } });
});

test("stubs stand in for sites", async () => {
  const stubs = [
    { operation: "Hotel", input: ["Oslo", 2], reply: { price: 9.5 }, delayMs: 30 },
    { operation: "Hotel", fault: "full" },
    { operation: "Bank.pay", echo: true },
  ];
  const program = '(Hotel("Rome", 2) ; Hotel("Oslo", 2)) >h> (Bank.pay(h.price), Rtime())';
  expect(await linesOf(program, { scenario: { stubs } })).toEqual(["(9.5, 30)"]);
});

test("a seed picks a schedule, and the same one each time", async () => {
  const firsts = (): Promise<unknown[]> =>
    Promise.all([0, 1, 2, 3, 4, 5].map((seed) => linesOf("Let(1 | 2) | Random(9) >> stop", { seed })));
  expect(await firsts()).toEqual(await firsts());
  expect(new Set((await firsts()).flat())).toEqual(new Set(["1", "2"]));
});

test("a program that never ends stops at its budget and keeps what it has printed", () => {
  const file = join(scratchFolder({ "a.orc": 'def loop() = loop()\nPrintln("hello") >> loop()' }), "a.orc");
  expect(whynet("run", file, "--timeout", "0.3")).toMatchObject({
    status: 3,
    stdout: "hello\n",
    stderr: expect.stringMatching(/time ran out/),
  });
  expect(whynet("run", file, "--memory", "20", "--json").results).toMatchObject([
    { lines: ["hello"], verdict: "unknown", stoppedBy: "memory" },
  ]);
});
