import { indicesWhere, unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { listed } from "../../core/wording.js";
import type { BpelDocuments } from "../../formats/bpel/documents.js";
import { nameAttribute } from "../../formats/bpel/names.js";
import type { DeployedProcess } from "../../formats/wiring/deployment.js";
import type { XmlElement } from "../../formats/xml/element.js";
import { rewrittenNet } from "./rewriting.js";
import { exchangesOf, type Exchange, type Member, type Memory, type Route, type Wiring } from "./wiring.js";

export interface Deployment {
  readonly file: string;
  readonly processes: readonly DeployedProcess[];
}

/** A partner link of one member, with the steps that use it. */
interface End {
  readonly member: number;
  readonly name: string;
  readonly element?: XmlElement;
  readonly exchanges: readonly Exchange[];
}

/** Joins the partner links that a deployment gives one service, or else that have one type and opposite roles. */
export function wireByPartnerLinks(
  all: readonly BpelDocuments[],
  deployment: Deployment | undefined,
  budget: Budget,
): Wiring {
  const members = all.map((documents): Member => {
    const name = documents.process.attributes.name ?? "process";
    return { name, documents, control: inFile(documents.file, () => rewrittenNet(documents, budget)) };
  });
  const ends = members.flatMap(endsOf);
  const deployed = members.map(({ name }) => deployment?.processes.find((process) => process.name === name));
  if (deployment) refuseUnknownLinks(deployment, deployed, ends);
  const serves = (provider: End, user: End): boolean => {
    const used = deployed[user.member]?.invokes.find(({ link }) => link === user.name);
    if (used === undefined) return provider.member !== user.member && areOpposite(provider, user);
    const offered = deployed[provider.member]?.provides.find(({ link }) => link === provider.name);
    return offered?.service === used.service && (offered.port ?? used.port) === (used.port ?? offered.port);
  };
  const has = ({ exchanges }: End, role: Exchange["role"], operation: string): Exchange[] =>
    exchanges.filter((each) => each.role === role && each.channel.operation === operation);
  const providersOf = (user: End, operation: string): End[] => {
    const providers = ends.filter((provider) => serves(provider, user));
    const able = providers.filter((provider) => has(provider, "take", operation).length > 0);
    return able.length > 0 ? able : providers.slice(0, 1);
  };
  /** The operation, with its partner link if the provider offers it on several. */
  const nameAt = (provider: End, operation: string): string =>
    ends.some((end) => end !== provider && end.member === provider.member && has(end, "take", operation).length > 0)
      ? `${provider.name}.${operation}`
      : operation;
  const outside = new Set<string>();

  const routes = (member: number, { role, channel, isToRequest, fault }: Exchange): Route[] | undefined => {
    const { operation, partnerLink, origin } = channel;
    const own = ends.find((end) => end.member === member && end.name === partnerLink.name)!;
    const isServing = role === "take" || (role === "reply" && isToRequest);
    const users = ends.filter((user) => serves(own, user));
    const callers = users.filter(
      (user) => [...has(user, "call", operation), ...has(user, "reply", operation)].length > 0,
    );
    const partners = isServing ? (callers.length > 0 ? callers : users.slice(0, 1)) : providersOf(own, operation);
    // Without roles nothing says that others may use the link, so it is taken as meant for the process's partner.
    const acquaintance = ends.find((end) => ends.some((mine) => mine.member === member && serves(mine, end)));
    if (partners.length === 0 && role === "take" && !own.element?.attributes.myRole && !isToRequest && acquaintance)
      return [{ message: operation, partner: acquaintance.member }];
    if (partners.length === 0) return void outside.add(`"${own.name}" of ${members[member].name}`);
    const heardFrom = unique(users.map((user) => user.member));
    if (!isServing && partners.length > 1 && !partners.every((end) => heardFrom.includes(end.member))) {
      const names = listed(
        partners.map((end) => members[end.member].name),
        "or",
      );
      const { line, column } = origin;
      throw new InputError(`The partner link "${own.name}" could lead to ${names}. A deploy.xml can say which.`, {
        line,
        column,
      });
    }
    return partners.flatMap((end): Route[] => {
      const request = nameAt(isServing ? own : end, operation);
      const isAnswer = role === "answer" || (role === "reply" && isToRequest);
      if (
        role === "answer" &&
        fault !== undefined &&
        !has(end, "reply", operation).some((each) => each.fault === fault)
      )
        return [];
      const memory = (key: string, use: Memory["use"]): Memory => ({ key, use, value: end.member });
      const memories = [
        ...(isServing && partners.length > 1
          ? [memory(`${own.name} ${operation}`, role === "take" ? "sets" : "needs")]
          : []),
        // A callback goes to the partner that last used the link.
        ...(role === "take" && heardFrom.length > 1 ? [memory(own.name, "sets")] : []),
        ...(!isServing && partners.length > 1 ? [memory(own.name, "sticks")] : []),
      ];
      return [{ message: isAnswer ? (fault ?? `${request}Response`) : request, partner: end.member, memories }];
    });
  };
  return {
    members,
    routes,
    get notes() {
      const links = `${outside.size > 1 ? "links" : "link"} ${listed([...outside])}`;
      return outside.size === 0
        ? []
        : [`Outside the composition, and taken to do what is expected: the partner ${links}.`];
    },
  };
}

function endsOf({ documents, control }: Member, member: number): End[] {
  const elements = [documents.process];
  for (const element of elements)
    if (element.name !== "literal") for (const inner of element.children) elements.push(inner);
  const declared = elements.filter(({ name }) => name === "partnerLink");
  const exchanges = exchangesOf(control).filter((exchange) => exchange !== undefined);
  const names = [
    ...declared.map(({ attributes }) => attributes.name?.trim() ?? ""),
    ...exchanges.map(({ channel }) => channel.partnerLink.name),
  ];
  return unique(names).map((name) => ({
    member,
    name,
    element: declared.find(({ attributes }) => attributes.name?.trim() === name),
    exchanges: exchanges.filter(({ channel }) => channel.partnerLink.name === name),
  }));
}

/** Links without roles pair up by their type, and those without a type by their name. */
function areOpposite(provider: End, user: End): boolean {
  const [offered, used] = [provider, user].map(
    ({ element }) => element && (nameAttribute(element, "partnerLinkType") ?? element.attributes.partnerLinkType),
  );
  const [mine, theirs] = [provider.element?.attributes, user.element?.attributes];
  const hasRoles = [mine, theirs].some((attributes) => attributes?.myRole ?? attributes?.partnerRole);
  if (!hasRoles)
    return provider.name === user.name ? provider.name !== "##opaque" : offered !== undefined && offered === used;
  return offered === used && mine?.myRole !== undefined && mine.myRole === theirs?.partnerRole;
}

function refuseUnknownLinks(
  { file }: Deployment,
  deployed: readonly (DeployedProcess | undefined)[],
  ends: readonly End[],
): void {
  for (const member of indicesWhere(deployed, (process) => process !== undefined)) {
    const { name, provides, invokes } = deployed[member]!;
    const known = ends.filter((end) => end.member === member).map((end) => end.name);
    const unknown = [...provides, ...invokes].find(({ link }) => !known.includes(link));
    if (unknown === undefined) continue;
    const message = `"${name}" has no partner link "${unknown.link}".${didYouMean(unknown.link, known)}`;
    throw new InputError(message, { file, line: unknown.line });
  }
}
