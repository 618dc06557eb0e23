export interface CommonAttributes {
  /** `auto` follows the `color-scheme` of the page. */
  theme?: "auto" | "light" | "dark";
  /** `compact` is the scene and its main controls. */
  chrome?: "full" | "compact";
  /** The fieldlab site that links and share links lead to. */
  site?: string;
}

export interface LabElement extends HTMLElement {
  play(): void;
  pause(): void;
  /** Goes back to what the attributes say. */
  reset(): void;
  /** The report that Download saves, or undefined until the lab is live. */
  report(): { lab: string; params: Record<string, string>; [figure: string]: unknown } | undefined;
}

declare global {
  interface HTMLElementEventMap {
    "fieldlab-ready": CustomEvent<null>;
    "fieldlab-change": CustomEvent<null>;
    "fieldlab-error": CustomEvent<Error>;
  }
}
