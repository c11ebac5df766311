import { nameAttribute, localName } from "../bpel/names.js";
import { child, children, requiredAttribute, type XmlElement } from "../xml/element.js";

/** A partner link that offers or uses a service. */
export interface Endpoint {
  readonly link: string;
  readonly service: string;
  readonly port?: string;
  readonly line: number;
}

export interface DeployedProcess {
  readonly name: string;
  readonly line: number;
  readonly provides: readonly Endpoint[];
  readonly invokes: readonly Endpoint[];
}

/** Apache ODE's `deploy.xml`. */
export function readDeployment(root: XmlElement): DeployedProcess[] {
  return children(root, "process").map((process) => {
    const endpoints = (tag: string): Endpoint[] =>
      children(process, tag).flatMap((element) => {
        const service = child(element, "service");
        if (service === undefined) return [];
        const name = nameAttribute(service, "name") ?? requiredAttribute(service, "name");
        return {
          link: requiredAttribute(element, "partnerLink"),
          service: name,
          port: service.attributes.port,
          line: element.line,
        };
      });
    const name = localName(nameAttribute(process, "name") ?? requiredAttribute(process, "name"));
    return { name, line: process.line, provides: endpoints("provide"), invokes: endpoints("invoke") };
  });
}
