import { unique } from "../core/arrays.js";

const NONE: readonly number[] = [];

interface Member {
  /** Members are numbered as they are passed. */
  readonly serial: number;
  readonly behind: readonly Member[];
  /** Its latest direct predecessor, and one further along that line, as in a skew-binary list. */
  readonly parent?: Member;
  readonly jump?: Member;
  readonly depth: number;
  hasSuccessor: boolean;
}

/** Walks a partial order and tracks, per event, the closest members at or behind it. */
export class NearestMembers {
  private readonly nearest: (readonly number[])[];
  private readonly members = new Map<number, Member>();

  constructor(private readonly neighbours: readonly (readonly number[])[]) {
    this.nearest = neighbours.map(() => NONE);
  }

  /** The closest members strictly behind the event; none of them lies behind another. */
  of(event: number): readonly number[] {
    const neighbours = this.neighbours[event];
    const first = neighbours.length === 0 ? NONE : this.nearest[neighbours[0]];
    if (neighbours.every((neighbour) => this.nearest[neighbour] === first)) return first;
    const candidates = unique(neighbours.flatMap((neighbour) => this.nearest[neighbour]));
    const hidden = hiddenAmong(candidates.map((candidate) => this.members.get(candidate)!));
    return candidates.filter((candidate) => !hidden.has(this.members.get(candidate)!));
  }

  /** Passes the event, given `of(event)`. */
  pass(event: number, nearest: readonly number[], isMember: boolean): void {
    this.nearest[event] = isMember ? [event] : nearest;
    if (!isMember) return;
    const behind = nearest.map((member) => this.members.get(member)!);
    for (const member of behind) member.hasSuccessor = true;
    const parent = latestOf(behind);
    const far = parent?.jump?.jump;
    const isEven = far !== undefined && parent!.depth - parent!.jump!.depth === parent!.jump!.depth - far.depth;
    const [serial, depth] = [this.members.size, (parent?.depth ?? -1) + 1];
    this.members.set(event, { serial, behind, parent, jump: isEven ? far : parent, depth, hasSuccessor: false });
  }
}

function latestOf(members: readonly Member[]): Member | undefined {
  return members.reduce((latest, member) => (member.serial > latest.serial ? member : latest), members[0]);
}

/** Those that lie behind others of them. In well-nested runs the two quick tests tell, and nothing is searched. */
function hiddenAmong(members: readonly Member[]): Set<Member> {
  const latest = latestOf(members)!;
  const suspects = members.filter((member) => member.hasSuccessor && member !== latest);
  const doubtful = suspects.filter((suspect) => !isOnLineOf(latest, suspect));
  if (doubtful.length === 0) return new Set(suspects);
  const least = doubtful.reduce((earliest, { serial }) => Math.min(earliest, serial), Infinity);
  const past = new Set<Member>();
  const open = [...members];
  for (const member of open) {
    for (const earlier of member.behind) {
      if (earlier.serial >= least && past.size < past.add(earlier).size) open.push(earlier);
    }
  }
  const unsure = new Set(doubtful);
  return new Set(suspects.filter((suspect) => !unsure.has(suspect) || past.has(suspect)));
}

function isOnLineOf(member: Member, sought: Member): boolean {
  let at = member;
  while (at.depth > sought.depth) at = at.jump!.depth >= sought.depth ? at.jump! : at.parent!;
  return at === sought;
}
