/** The functions of Orc's standard library. Each is parsed and compiled when a program first uses it. */
const SOURCE = String.raw`
def abs(x) = if x <: 0 then -x else x
def signum(x) = if x <: 0 then -1 else if x :> 0 then 1 else 0
def min(x, y) = if y <: x then y else x
def max(x, y) = if y :> x then y else x
def sqrt(x) = x ** 0.5

def (?)(r) = r.read()
def (:=)(r, x) = r.write(x)
def swap(r, s) = (r?, s?) >(x, y)> (r := y, s := x) >> signal
def fst((x, _)) = x
def snd((_, y)) = y
def Table(n, f) = listToArray(map(f, range(0, n))) >cells> lambda(i) = cells(i)?

def curry(f) = lambda(x) = lambda(y) = f(x, y)
def curry3(f) = lambda(x) = lambda(y) = lambda(z) = f(x, y, z)
def uncurry(f) = lambda(x, y) = f(x)(y)
def uncurry3(f) = lambda(x, y, z) = f(x)(y)(z)
def flip(f) = lambda(x, y) = f(y, x)
def constant(x) = lambda() = x
def defer(f, x) = lambda() = f(x)
def defer2(f, x, y) = lambda() = f(x, y)
def ignore(f) = lambda(_) = f()
def ignore2(f) = lambda(_, _) = f()
def compose(f, g) = lambda(x) = f(g(x))
def while(holds, next) = def from(x) = Ift(holds(x)) >> (x | next(x) >y> from(y)) # from
def repeat(f) = f() >x> (x | repeat(f))
def _call(f) = f()
def fork(fs) = forkMap(_call, fs)
def forkMap(f, xs) = each(xs) >x> f(x)
def seq(fs) = seqMap(_call, fs)
def seqMap(_, []) = signal
def seqMap(f, x:xs) = f(x) >> seqMap(f, xs)
def join(fs) = joinMap(_call, fs)
def joinMap(f, xs) = map(f, xs) >> signal
def alt(fs) = altMap(_call, fs)
def altMap(f, x:xs) = f(x) ; altMap(f, xs)
def por(fs) = any(_call, fs)
def pand(fs) = all(_call, fs)
def collect(f) = Channel() >seen> (f() >x> seen.put(x) >> stop ; seen.getAll())

def each(x:xs) = x | each(xs)
def map(_, []) = []
def map(f, x:xs) = f(x) : map(f, xs)
def _onto([], done) = done
def _onto(x:xs, done) = x:done >more> _onto(xs, more)
def reverse(xs) = _onto(xs, [])
def append(xs, ys) = _onto(reverse(xs), ys)
def concat(lists) = foldr(append, [], lists)
def filter(_, []) = []
def filter(keeps, x:xs) = (keeps(x), filter(keeps, xs)) >(kept, rest)> if kept then x:rest else rest
def head(x:_) = x
def tail(_:xs) = xs
def init(xs) = reverse(tail(reverse(xs)))
def last(xs) = head(reverse(xs))
def empty([]) = true
def empty(_:_) = false
def index(xs, n) = head(drop(n, xs))
def foldl(_, z, []) = z
def foldl(f, z, x:xs) = foldl(f, f(z, x), xs)
def foldl1(f, x:xs) = foldl(f, x, xs)
def foldr(f, z, xs) = foldl(flip(f), z, reverse(xs))
def foldr1(f, xs) = foldl1(flip(f), reverse(xs))
def _pairwise(f, x:y:rest) = f(x, y) : _pairwise(f, rest)
def _pairwise(_, rest) = rest
def afold(_, [x]) = x
def afold(f, _:_ as xs) = afold(f, _pairwise(f, xs))
def cfold(f, _:_ as xs) =
  val pool = Channel()
  def combine(1) = pool.get()
  def combine(n) = pool.get() >x> pool.get() >y> (pool.put(f(x, y)) >> stop | combine(n - 1))
  seqMap(pool.put, xs) >> combine(length(xs))
def zipWith(_, [], _) = []
def zipWith(_, _, []) = []
def zipWith(f, x:xs, y:ys) = f(x, y) : zipWith(f, xs, ys)
def zip(xs, ys) = zipWith(Let, xs, ys)
def unzip(pairs) = (map(fst, pairs), map(snd, pairs))
def length(xs) = foldl(lambda(n, _) = n + 1, 0, xs)
def take(0, _) = []
def take(n, x:xs) if (n :> 0) = x : take(n - 1, xs)
def take(n, xs) = (n, xs) >> Error("The list has no such number of elements to take.")
def drop(0, xs) = xs
def drop(n, _:xs) if (n :> 0) = drop(n - 1, xs)
def drop(n, xs) = (n, xs) >> Error("The list has no such number of elements to drop.")
def member(_, []) = false
def member(x, y:ys) = if x = y then true else member(x, ys)
def merge(xs, ys) = mergeBy((<:), xs, ys)
def mergeBy(_, [], ys) = ys
def mergeBy(_, xs, []) = xs
def mergeBy(less, x:xs as left, y:ys as right) =
  if less(y, x) then y : mergeBy(less, left, ys) else x : mergeBy(less, xs, right)
def _mergeAll(_, []) = []
def _mergeAll(both, _:_ as xs) = afold(both, map(lambda(x) = [x], xs))
def sort(xs) = sortBy((<:), xs)
def sortBy(less, xs) = _mergeAll(lambda(a, b) = mergeBy(less, a, b), xs)
def mergeUnique(xs, ys) = mergeUniqueBy((=), (<:), xs, ys)
def mergeUniqueBy(_, _, [], ys) = ys
def mergeUniqueBy(_, _, xs, []) = xs
def mergeUniqueBy(same, less, x:xs as left, y:ys as right) =
  if same(y, x) then mergeUniqueBy(same, less, left, ys)
  else if less(y, x) then y : mergeUniqueBy(same, less, left, ys)
  else x : mergeUniqueBy(same, less, xs, right)
def sortUnique(xs) = sortUniqueBy((=), (<:), xs)
def sortUniqueBy(same, less, xs) = _mergeAll(lambda(a, b) = mergeUniqueBy(same, less, a, b), xs)
def group(pairs) = groupBy((=), pairs)
def groupBy(same, pairs) =
  def add((key, values):done, (k, v)) if (same(key, k)) = (key, v:values) : done
  def add(done, (k, v)) = (k, [v]) : done
  map(lambda((key, values)) = (key, reverse(values)), reverse(foldl(add, [], pairs)))
def rangeBy(low, high, step) = if low <: high then low : rangeBy(low + step, high, step) else []
def range(low, high) = rangeBy(low, high, 1)
def any(_, []) = false
def any(holds, x:xs) = Let(Ift(here) >> true | Ift(later) >> true | here || later) <here< holds(x) <later< any(holds, xs)
def all(holds, xs) = ~any(lambda(x) = ~holds(x), xs)
def sum(xs) = foldl((+), 0, xs)
def product(xs) = foldl((*), 1, xs)
def and(xs) = foldl((&&), true, xs)
def or(xs) = foldl((||), false, xs)
def minimum(xs) = foldl1(min, xs)
def maximum(xs) = foldl1(max, xs)

def unlines(texts) = foldl(lambda(done, text) = done + text + "\n", "", texts)
def unwords([]) = ""
def unwords(texts) = foldl1(lambda(done, text) = done + " " + text, texts)

def metronome(period) = signal | Rwait(period) >> metronome(period)
def timeout(x, limit) = Let(Some(x) | Rwait(limit) >> None())

def for(low, high) = Ift(low <: high) >> (low | for(low + 1, high))
def upto(n) = for(0, n)
def signals(n) = upto(n) >> signal
def arrayToList(cells) = map(lambda(i) = cells(i)?, range(0, cells.length?))
def iterableToList([]) = []
def iterableToList(_:_ as xs) = xs
def iterableToList(cells) = arrayToList(cells)
def IterableToStream(xs) = Channel() >rest> seqMap(rest.put, iterableToList(xs)) >> rest.getD
def listToArray(xs) = length(xs) >n> Array(n) >cells> zipWith(lambda(i, x) = cells(i) := x, range(0, n), xs) >> cells
def fillArray(cells, f) = joinMap(lambda(i) = cells(i) := f(i), range(0, cells.length?)) >> cells
def sliceArray(cells, from, until) = fillArray(Array(until - from), lambda(i) = cells(from + i)?)
def takePubs(n, f) =
  val passed = Channel()
  val left = Counter(max(n, 0))
  val gate = Semaphore(1)
  def pass(x) = gate.acquire() >> left.dec() >> passed.put(x) >> if left.value() = 0 then signal else gate.release() >> stop
  # (Let(Ift(n :> 0) >> f() >x> pass(x)) ; signal) >> passed.closeD() >> stop | repeat(passed.get)
def withLock(lock, f) = lock.acquire() >> (Let(f()) >x> lock.release() >> x ; lock.release() >> stop)
def synchronized(lock, f) = lambda() = withLock(lock, f)
def MakeSite(f) =
  def serve(args) =
    Cell() >answer>
    _detach(lambda() = _apply(f, args) >x> answer.write([x]) >> stop ; answer.write([]) >> stop) >>
    answer.read() >[x]> x
  _promote(f, serve)

def Interval(start, end) =
  def isEmpty() = start >= end
  def spans(x) = (start <= x) && (x <: end)
  def intersect(other) = Interval(max(start, other.start), min(end, other.end))
  def intersects(other) = ~intersect(other).isEmpty()
  def contiguous(other) = max(start, other.start) <= min(end, other.end)
  def union(other) =
    if isEmpty() then other else if other.isEmpty() then Interval(start, end)
    else if contiguous(other) then Interval(min(start, other.start), max(end, other.end))
    else Error("The intervals are not contiguous.")
  {. start = start, end = end, isEmpty = isEmpty, spans = spans, intersect = intersect, intersects = intersects,
     contiguous = contiguous, union = union .}
def Intervals() = _intervals([])
def _intervals(parts) =
  def add(new, rest) if (new.isEmpty()) = rest
  def add(new, old:rest) if (new.contiguous(old)) = add(new.union(old), rest)
  def add(new, old:rest) if (old.start <: new.start) = old : add(new, rest)
  def add(new, rest) = new : rest
  def common(other) = foldr(add, [], concat(map(lambda(part) = map(part.intersect, other.parts), parts)))
  {. parts = parts, isEmpty = (lambda() = empty(parts)), spans = (lambda(x) = any(lambda(part) = part.spans(x), parts)),
     union = (lambda(new) = _intervals(add(new, parts))), intersect = (lambda(other) = _intervals(common(other))) .}
`;

/** Per function, the text of its clauses. */
export const LIBRARY = new Map<string, string>();
for (const clause of SOURCE.split(/^(?=def )/m).slice(1)) {
  const [, operator, name = operator] = /^def (?:\((.+?)\)|(\w+))/.exec(clause)!;
  LIBRARY.set(name, (LIBRARY.get(name) ?? "") + clause);
}

/** Names of Orc's library that reach outside the program or into Java. A scenario may stand in for them. */
export const EXTERNAL = (
  "Prompt Browse HTTP InvokeExecutable OrcVersion ReadXML WriteXML XMLElement XMLText XMLCData IsXML xml xattr " +
  "listToJavaList JavaList JavaLinkedList Iterable ObservationSubject"
).split(" ");
