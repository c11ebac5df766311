import { child, requiredAttribute, type XmlElement } from "../xml/element.js";
import type { XmlHooks } from "../xml/reader.js";
import { Dialect, DraftNet } from "./draft.js";
import { readArcs, readNode, readPlace, readTransition } from "./elements.js";
import { unsupported } from "./labels.js";

const COLOURED_TYPE = /symmetricnet|highlevel|hlpn|hlcore/i;

/** Takes nodes and arcs out of the XML as it streams by. */
export class Collector implements XmlHooks {
  readonly nets: DraftNet[] = [];
  readonly dialect = new Dialect();
  private net: DraftNet | undefined;
  /** The innermost open `<net>` or `<page>`. Only its children are nodes: a `<place>` elsewhere is not one. */
  private page: XmlElement | undefined;
  /** The open `<toolspecific>` of a file, net or page, of which nothing is kept. */
  private ignored: XmlElement | undefined;

  open(element: XmlElement): void {
    const { name, parent } = element;
    if (this.ignored) return;
    const isInPage = !this.page || parent === this.page;
    if (name === "toolspecific" && isInPage) this.ignored = element;
    else if (name === "net" && isInPage) {
      if (element.attributes.type?.endsWith("/yawl")) throw unsupported(element, "YAWL conditions and tasks");
      if (COLOURED_TYPE.test(element.attributes.type ?? "")) this.dialect.symmetric = true;
      this.net = new DraftNet(element, this.net);
      this.nets.push(this.net);
      this.page = element;
    } else if (name === "page" && this.page && parent === this.page) this.page = element;
    else if (parent?.name === "port" && parent.parent?.name === "ports") {
      throw unsupported(element, "ports for messages (an open net in a module)");
    }
  }

  take(element: XmlElement): boolean {
    const { net, dialect, ignored } = this;
    if (element === ignored) this.ignored = undefined;
    if (ignored) return true;
    if (!net) return false;
    if (element === this.page) {
      if (element === net.element) this.net = net.outer;
      this.page = this.net && element.parent;
      return false;
    }
    if (element.parent !== this.page) return false;
    switch (element.name) {
      case "place":
        net.add(readPlace(element, dialect));
        break;
      case "transition":
        net.add(readTransition(element, dialect));
        break;
      case "referencePlace":
      case "referenceTransition": {
        const node = readNode(element, element.name === "referencePlace" ? "place" : "transition", dialect);
        net.add({ ...node, ref: requiredAttribute(element, "ref") });
        break;
      }
      case "arc":
      case "inputArc":
      case "outputArc":
      case "inhibitorArc":
      case "transportArc":
        readArcs(element, dialect, net);
        break;
      case "instance":
        throw unsupported(element, "instances of modules (modular PNML)");
      default:
        if (child(element, "place")) {
          throw unsupported(element, `places inside <${element.name}>`);
        }
        return false;
    }
    return !dialect.symmetric;
  }
}
