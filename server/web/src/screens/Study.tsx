// The screens of `study/`, which are fetched when one is first opened. build.mjs joins the two bundles.
import type { ComponentType } from "preact";
import { reloadUnlessJustDone } from "../client";
import { Loaded } from "./lobby/Loaded";

export type StudyScreens = Record<"game" | "review" | "practice" | "puzzle", ComponentType<{ id: string }>>;

declare global {
  var teahouseStudy: StudyScreens | undefined;
}

/** The page's policy has the script's hash. One from a newer server does not run, and needs its own page. */
async function screens(): Promise<StudyScreens> {
  if (!window.teahouseStudy) {
    const response = await fetch("study.js");
    if (!response.ok) throw new Error(response.statusText);
    const script = document.createElement("script");
    script.textContent = await response.text();
    document.head.append(script);
  }
  if (window.teahouseStudy) return window.teahouseStudy;
  reloadUnlessJustDone();
  throw new Error("study.js did not run");
}

export function studyScreen(name: keyof StudyScreens): ComponentType<{ id: string }> {
  return ({ id }) => (
    <Loaded load={screens} initial={window.teahouseStudy}>
      {({ [name]: Screen }) => <Screen id={id} />}
    </Loaded>
  );
}
