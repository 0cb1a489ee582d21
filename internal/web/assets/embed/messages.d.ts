// What a site's page, the host, and a frame in it say to each other.

export interface Look {
  text: string;
  font: string;
  /** These three are empty where the site has not set their CSS variables. */
  accent: string;
  onAccent: string;
  background: string;
}

/** One of the values that the host keeps for all its frames. With no value, it is forgotten. */
export interface Change {
  name: string;
  value?: string;
}

export type ToFrame =
  | { type: "welcome"; language: string; look: Look; kept: Change[]; token?: string }
  | { type: "token"; token?: string }
  | { type: "look"; look: Look }
  | ({ type: "keep" } & Change);

export type ToHost =
  | { type: "hello" }
  | { type: "fit"; height: number; title: string; scheme: string }
  | ({ type: "keep"; previous?: string } & Change);
