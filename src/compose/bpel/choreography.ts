import { indicesWhere } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import type { BpelDocuments } from "../../formats/bpel/documents.js";
import type { Group, MessageLink, Reference, Topology } from "../../formats/wiring/topology.js";
import { inRound, rewrittenNet } from "./rewriting.js";
import { exchangesOf, type Exchange, type Member, type Route, type Wiring } from "./wiring.js";

/** The size of a set that does not give one. Two members show how they can get in each other's way. */
const USUAL_COUNT = 2;

/** Makes a party of each participant of a BPEL4Chor topology, and joins the activities that its message links name. */
export function wireByTopology(
  all: readonly BpelDocuments[],
  { groups, links }: Topology,
  file: string,
  budget: Budget,
): Wiring {
  const sizeOf = (group: Group): number => group.count ?? USUAL_COUNT;
  const roundsOf = (id?: string): number | undefined => {
    const group = groups.find(({ loops }) => loops.includes(id ?? ""));
    return group && sizeOf(group);
  };
  const names = all.map(({ process }) => process.attributes.name ?? "");
  const members = groups.flatMap((group): (Member & { group: Group })[] => {
    const documents = all[names.indexOf(group.process)];
    if (documents === undefined) {
      const message = `None of the files has the process "${group.process}".${didYouMean(group.process, names)}`;
      throw new InputError(message, { file, line: group.line });
    }
    const control = inFile(documents.file, () => rewrittenNet(documents, budget, roundsOf));
    const nameOf = (index: number): string => (group.isSet ? inRound(group.name, index) : group.name);
    return Array.from({ length: sizeOf(group) }, (_, index) => ({ name: nameOf(index), documents, control, group }));
  });
  const activityOf = ({ channel }: Exchange): [id: string, round?: number] => {
    const [, id, round] = /^(.*?)(?:\[(\d+)\])?$/s.exec(channel.origin.name ?? "")!;
    return round === undefined ? [id] : [id, Number(round) - 1];
  };
  const refuseUnknown = ({ line }: MessageLink, ends: readonly Reference[], ids: readonly string[]): void => {
    const own = ends.map(({ group }) => members.find((member) => member.group === group)!);
    const known = own.flatMap(({ control }) =>
      exchangesOf(control).flatMap((each) => (each ? activityOf(each)[0] : [])),
    );
    const unknown = ids.find((id) => !known.includes(id));
    if (unknown !== undefined)
      throw new InputError(`"${ends[0].group.process}" has no activity "${unknown}".${didYouMean(unknown, known)}`, {
        file,
        line,
      });
  };
  for (const link of links) {
    refuseUnknown(link, link.senders, link.sendActivities);
    refuseUnknown(link, [link.receiver], link.receiveActivities);
  }

  const routes = (member: number, exchange: Exchange): Route[] | undefined => {
    const sends = exchange.role === "call" || exchange.role === "reply";
    const [id, round] = activityOf(exchange);
    const isOwn = ({ group }: Reference): boolean => group === members[member].group;
    const own = links.filter((link) =>
      sends
        ? link.senders.some(isOwn) && link.sendActivities.includes(id)
        : isOwn(link.receiver) && link.receiveActivities.includes(id),
    );
    if (own.length === 0) return undefined;
    if (exchange.role === "answer" && exchange.fault !== undefined) return [];
    return own.flatMap(({ message, senders, receiver, bindsSenderTo }) =>
      (sends ? [receiver] : senders).flatMap(({ name, group, kind }): Route[] => {
        const partners = indicesWhere(members, (each) => each.group === group);
        if (kind === "current" && round !== undefined)
          return partners.slice(round, round + 1).map((partner) => ({ message, partner }));
        const binds = sends ? undefined : bindsSenderTo;
        const memory = binds
          ? ({ key: binds, use: "sets" } as const)
          : kind === "any"
            ? undefined
            : ({ key: name, use: "sticks" } as const);
        return partners.map((partner) => ({ message, partner, memories: memory && [{ ...memory, value: partner }] }));
      }),
    );
  };
  const unsized = groups.filter(({ count }) => count === undefined);
  return {
    members,
    routes,
    notes: unsized.map(({ name }) => `The set "${name}" has no count, and is given ${USUAL_COUNT} members.`),
  };
}
