import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Page } from "playwright-core";

/** Serves the example as `npm run modeler` does. */
export async function serveModeler(): Promise<{ address: string; stop: () => void }> {
  const server = spawn(process.execPath, ["--import", "tsx", "examples/bpmn-modeler/serve.ts"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const [said] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  return { address: /http:\S+/.exec(String(said))![0], stop: () => void server.kill() };
}

/** The verdict on the diagram as it is now. */
export async function verdictOn(page: Page): Promise<string> {
  return (await page.locator('#verdict[aria-busy="false"]').textContent())!;
}

export function shape(page: Page, id: string) {
  return page.locator(`.djs-element[data-element-id="${id}"]`);
}

/** Changes the type of an element with the mouse. */
export async function replaceShape(page: Page, id: string, entry: string): Promise<void> {
  if (!(await shape(page, id).getAttribute("class"))!.includes("selected")) await shape(page, id).click();
  await page.locator('.djs-context-pad [data-action="replace"]').click();
  await page.locator(`.djs-popup [data-id="replace-with-${entry}"]`).click();
}
