import type { Level, Node, Sketch } from "./bpmn-sketch.js";

/** Tokens by flow id; `run:`, `fired:`, `ended:`, `armed:` and `new:` by node id. */
type State = Record<string, number>;

interface Scope extends Level {
  id: string;
  parent?: Scope;
  owner?: Node;
}

const subsets = <T>(items: T[]): T[][] =>
  items.reduce<T[][]>((all, item) => all.flatMap((one) => [one, [...one, item]]), [[]]);

/** The four properties by playing BPMN's rules on a sketch, without a net or a reduction. Nothing if it is too large. */
export function playOut(model: Sketch, limit: number) {
  const scopes: Scope[] = model.pools.map((pool, index) => ({ ...pool, id: `p${index}` }));
  for (const parent of scopes)
    for (const owner of parent.nodes) if (owner.body) scopes.push({ ...owner.body, id: owner.id, parent, owner });
  const inside = (node: Node) => scopes.find(({ owner }) => owner === node);
  const into = (scope: Scope, node: Node) => scope.flows.filter(({ to }) => to === node.id);
  const around = (scope: Scope, node: Node) => scope.nodes.filter(({ host }) => host === node.id);
  const changed = (state: State, take: string[], put: string[] = []) => {
    const next = { ...state };
    for (const key of take) if (--next[key] === 0) delete next[key];
    for (const key of put) next[key] = (next[key] ?? 0) + 1;
    return next;
  };
  const keysOf = (scope: Scope): string[] => [
    `new:${scope.id}`,
    ...scope.flows.map(({ id }) => id),
    ...scope.nodes.flatMap((node) => [
      `run:${node.id}`,
      `fired:${node.id}`,
      `ended:${node.id}`,
      `armed:${node.id}`,
      ...(node.body ? keysOf(inside(node)!) : []),
    ]),
  ];
  const without = (state: State, keys: string[]) =>
    Object.fromEntries(Object.entries(state).filter(([key]) => !keys.includes(key)));
  const isToken = (key: string) => /^(f\d|run:|new:)/.test(key);
  const stop = (state: State, scope: Scope, node: Node) =>
    without(state, [
      `run:${node.id}`,
      ...around(scope, node).map(({ id }) => `fired:${id}`),
      ...(node.body ? keysOf(inside(node)!) : []),
    ]);
  const sent = (node: Node) => model.messages.filter(({ from }) => from === node.id).map(({ id }) => id);
  const received = (state: State, node: Node): string[][] => {
    const awaited = model.messages.filter(({ to }) => to === node.id);
    return awaited.length === 0 ? [[]] : awaited.filter(({ id }) => state[id]).map(({ id }) => [id]);
  };
  const leave = (state: State, scope: Scope, node: Node): State[] => {
    const flows = scope.flows.filter(({ from }) => from === node.id);
    const isOptional = ({ mode }: Level["flows"][number]) => mode !== "*" && (node.type === "or" || mode === "?");
    const ways =
      node.type === "and" || flows.length === 0
        ? [flows]
        : node.type === "xor"
          ? flows.map((flow) => [flow])
          : subsets(flows.filter(isOptional))
              .map((some) =>
                flows.filter((flow) =>
                  isOptional(flow) ? some.includes(flow) : flow.mode !== "*" || some.length === 0,
                ),
              )
              .filter(({ length }) => length > 0);
    return ways.map((way) =>
      changed(
        state,
        [],
        way.map(({ id }) => id),
      ),
    );
  };
  const arm = (scope: Scope) => scope.nodes.filter(({ type }) => type === "handler").map(({ id }) => `armed:${id}`);
  const handle = (state: State, scope: Scope, handler: Node): State[] => {
    const start = handler.body!.nodes.find(({ type }) => type === "start")!;
    const before = start.keepsRunning ? changed(state, [`armed:${handler.id}`]) : without(state, keysOf(scope));
    alive.add(handler.id);
    return leave(changed(before, [], [`run:${handler.id}`, ...arm(inside(handler)!)]), inside(handler)!, start);
  };
  const errorHandler = (scope: Scope) =>
    scope.nodes.find(
      ({ type, body }) =>
        type === "handler" && body!.nodes.some((node) => node.type === "start" && node.on === "error"),
    );
  const catcherOf = (from: Scope): [Scope, Node] | undefined => {
    for (let scope = from, skip = false; ; skip = scope.owner!.type === "handler", scope = scope.parent) {
      if (!skip && errorHandler(scope)) return [scope, errorHandler(scope)!];
      if (!scope.parent) return undefined;
      const event = around(scope.parent, scope.owner!).find(({ on }) => on === "error");
      if (event) return [scope.parent, event];
    }
  };
  const thrownAt = scopes.flatMap((scope) =>
    scope.nodes.some(({ type, on }) => type === "end" && on === "error") ? [catcherOf(scope)?.[1]] : [],
  );
  const reaches = (scope: Scope, from: string[], join: Node, itself = false): string[] => {
    const seen = new Set(from);
    for (const key of seen) {
      const id = key.startsWith("run:") ? key.slice(4) : scope.flows.find((flow) => flow.id === key)?.to;
      const events = scope.nodes.filter(({ host, keepsRunning }) => host && host === id && !(itself && keepsRunning));
      const sources = [id, ...events.map((event) => event.id)];
      if (id !== join.id) for (const flow of scope.flows) if (sources.includes(flow.from)) seen.add(flow.id);
    }
    return [...seen];
  };

  const alive = new Set<string>();
  const stepsOf = (state: State, scope: Scope, node: Node): State[] => {
    const inputs = into(scope, node).map(({ id }) => id);
    const filled = inputs.filter((id) => state[id]);
    const running = `run:${node.id}`;
    if (node.type === "start")
      return state[`new:${scope.id}`] ? leave(changed(state, [`new:${scope.id}`], arm(scope)), scope, node) : [];
    if (node.type === "and")
      return filled.length > 0 && filled.length === inputs.length ? leave(changed(state, inputs), scope, node) : [];
    if (node.type === "or") {
      const tokens = [...scope.flows.map(({ id }) => id), ...scope.nodes.map(({ id }) => `run:${id}`)].filter(
        (key) => state[key],
      );
      const waits = tokens.some((key) => {
        const canFill = reaches(scope, [key], node).some((id) => inputs.includes(id) && !state[id]);
        return canFill && !reaches(scope, [key], node, true).some((id) => filled.includes(id));
      });
      return filled.length > 0 && !waits ? leave(changed(state, filled), scope, node) : [];
    }
    if (node.host) {
      if (!state[`run:${node.host}`] || state[`fired:${node.id}`] || thrownAt.includes(node)) return [];
      const host = scope.nodes.find(({ id }) => id === node.host)!;
      return leave(
        node.keepsRunning ? changed(state, [], [`fired:${node.id}`]) : stop(state, scope, host),
        scope,
        node,
      );
    }
    const isIdle = state[running] && !(node.body && keysOf(inside(node)!).some((key) => isToken(key) && state[key]));
    const finishing = isIdle ? leave(stop(state, scope, node), scope, node) : [];
    if (node.type === "handler")
      return [
        ...finishing,
        ...(state[`armed:${node.id}`] && !thrownAt.includes(node) ? handle(state, scope, node) : []),
      ];
    if (node.body || around(scope, node).length > 0) {
      if (state[running]) return finishing;
      if (filled.length > 0) alive.add(node.id);
      return filled.map((id) => changed(state, [id], [running, ...(node.body ? [`new:${node.id}`] : [])]));
    }
    return filled.flatMap((id) =>
      received(state, node).flatMap((messages) => {
        alive.add(node.id);
        const next = changed(state, [id, ...messages], sent(node));
        if (node.type !== "end") return leave(next, scope, node);
        if (node.on === "terminate") return [without(next, keysOf(scope))];
        if (node.on !== "error")
          return [changed(next, [], (next[`ended:${node.id}`] ?? 0) < 2 ? [`ended:${node.id}`] : [])];
        const [where, catcher] = catcherOf(scope) ?? [];
        if (catcher?.host)
          return leave(
            stop(
              next,
              where!,
              where!.nodes.find((one) => one.id === catcher.host)!,
            ),
            where!,
            catcher,
          );
        if (catcher) return handle(next, where!, catcher);
        let root = scope;
        while (root.parent) root = root.parent;
        return [without(next, keysOf(root))];
      }),
    );
  };

  const states: State[] = [Object.fromEntries(model.pools.map((_, index) => [`new:p${index}`, 1]))];
  const keyOf = (state: State) => Object.entries(state).map(String).sort().join(" ");
  const numbers = new Map([[keyOf(states[0]), 0]]);
  const before: number[][] = [[]];
  for (const [number, state] of states.entries()) {
    if (states.length > limit) return undefined;
    const roots = scopes.filter(
      (scope) => !scope.parent && arm(scope).length > 0 && !keysOf(scope).some((key) => isToken(key) && state[key]),
    );
    const closing = roots.map((root) => without(state, keysOf(root)));
    for (const next of [
      ...closing,
      ...scopes.flatMap((scope) => scope.nodes.flatMap((node) => stepsOf(state, scope, node))),
    ]) {
      const key = keyOf(next);
      if (!numbers.has(key)) {
        numbers.set(key, states.push(next) - 1);
        before.push([]);
      }
      before[numbers.get(key)!].push(number);
    }
  }
  const completing = new Set([...states.keys()].filter((number) => !Object.keys(states[number]).some(isToken)));
  for (const number of completing) for (const earlier of before[number]) completing.add(earlier);
  const never = (pattern: RegExp) =>
    !states.some((state) => Object.entries(state).some(([key, count]) => count > 1 && pattern.test(key)));
  const activities = scopes
    .flatMap(({ nodes }) => nodes)
    .filter(({ type }) => ["task", "sub", "handler"].includes(type));
  const dead = activities.map(({ id }) => id).filter((id) => !alive.has(id));
  const properties = {
    safe: never(/^f\d/),
    optionToComplete: completing.size === states.length,
    properCompletion: never(/^ended:/),
    noDeadActivities: dead.length === 0,
  };
  return { properties, dead };
}
