/** A directed graph on the nodes `0 … size - 1`. */
export interface Graph {
  readonly size: number;
  degree(node: number): number;
  successor(node: number, index: number): number;
}

export interface Components {
  /** Per node, its component, or -1 if no root reaches it. Edges never lead to a higher number. */
  readonly of: Int32Array;
  readonly count: number;
  /** Per node, when the depth-first search left it. */
  readonly finished: Int32Array;
}

export function graphOf(successors: readonly (readonly number[])[]): Graph {
  return {
    size: successors.length,
    degree: (node) => successors[node].length,
    successor: (node, index) => successors[node][index],
  };
}

/** The strongly connected components that the roots reach, by Tarjan's algorithm without recursion. */
export function strongComponents(graph: Graph, roots: Iterable<number>): Components {
  const of = new Int32Array(graph.size).fill(-1);
  const finished = new Int32Array(graph.size);
  const entered = new Int32Array(graph.size);
  const low = new Int32Array(graph.size);
  const path: number[] = [];
  const nextEdge: number[] = [];
  const open: number[] = [];
  let enteredCount = 0;
  let finishedCount = 0;
  let count = 0;
  const enter = (node: number): void => {
    entered[node] = low[node] = ++enteredCount;
    path.push(node);
    nextEdge.push(0);
    open.push(node);
  };
  for (const root of roots) {
    if (entered[root] === 0) enter(root);
    while (path.length > 0) {
      const top = path.length - 1;
      const node = path[top];
      if (nextEdge[top] < graph.degree(node)) {
        const next = graph.successor(node, nextEdge[top]++);
        if (entered[next] === 0) enter(next);
        else if (of[next] < 0 && entered[next] < low[node]) low[node] = entered[next];
        continue;
      }
      path.pop();
      nextEdge.pop();
      finished[node] = finishedCount++;
      if (low[node] === entered[node]) {
        while (of[node] < 0) of[open.pop()!] = count;
        count++;
      } else if (low[node] < low[path[top - 1]]) low[path[top - 1]] = low[node];
    }
  }
  return { of, count, finished };
}
