// The parts of the page that are fetched when they are first needed. build.mjs joins them to the page.
import type { ComponentType, VNode } from "preact";
import type * as pb from "teahouse-client/pb";
import { redraw } from "./browser/redraw";
import { reloadUnlessJustDone } from "./client";
import { Loaded } from "./screens/lobby/Loaded";

type Screens<Name extends string> = Record<Name, ComponentType<{ id: string }>>;

/** By folder of `src/`, whose index.ts adds its entry. */
interface Parts {
  study: Screens<"game" | "review" | "practice" | "puzzle">;
  tournament: Screens<"list" | "one" | "standings" | "Follow"> &
    Record<"Bar" | "Break", ComponentType<{ table: pb.TableSnapshot }>> & { Awaited: ComponentType };
  rules: Screens<"Rules">;
  qr: { QrCode: ComponentType<{ text: string }> };
}

export const parts: Partial<Parts> = {};

/** The page's policy has the script's hash. One from a newer server does not run, and needs its own page. */
async function fetchPart<Name extends keyof Parts>(name: Name): Promise<Parts[Name]> {
  if (!parts[name]) {
    const response = await fetch(`${name}.js`);
    if (!response.ok) throw new Error(response.statusText);
    const script = Object.assign(document.createElement("script"), { textContent: await response.text() });
    if (!parts[name]) document.head.append(script); // another caller may have been quicker
  }
  const part = parts[name];
  redraw();
  if (part) return part;
  reloadUnlessJustDone();
  throw new Error(`${name}.js did not run`);
}

interface Props<Name extends keyof Parts> {
  name: Name;
  children(part: Parts[Name]): VNode;
}

export function Later<Name extends keyof Parts>({ name, children }: Props<Name>) {
  const part = parts[name];
  return part ? children(part) : <Loaded load={() => fetchPart(name)}>{() => null}</Loaded>;
}

export function laterScreen<Name extends keyof Parts>(
  name: Name,
  screen: keyof Parts[Name],
): ComponentType<{ id: string }> {
  return ({ id }) => (
    <Later name={name}>
      {(part) => {
        const Screen = part[screen] as ComponentType<{ id: string }>;
        return <Screen id={id} />;
      }}
    </Later>
  );
}

export const GameRules = laterScreen("rules", "Rules");
