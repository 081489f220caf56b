// The messages between the server and the page. docs/contributors/adapters.md explains the protocol.

/** Translated words. A user's own words, and notation, each keep their direction. */
type RichText = (string | [text: string, style: "name" | "notation"])[];

interface Side {
  counts: number[];
  captives: number[];
}

/** A checker's move by one die, and what it does to a lone checker there. */
type Step = [source: number, target: number, die: number, capture: "" | "hit" | "pin"];

/**
 * The legal steps of a turn, as a list of nodes. Node 0 is the start, and one with no branches ends a play.
 * `next` is null where a large tree has been cut short; the page asks for more as the turn gets there.
 */
type Tree = [...step: Step, next: number | null][][];

interface Arrow {
  seat: number;
  source: number;
  target: number;
  kind: "played" | "provisional" | "hint";
}

interface Cube {
  value: number;
  owner: number | null;
  /** The seat that must answer. `value` is then the stake on offer. */
  offeredTo: number | null;
}

interface Die {
  seat: number;
  value: number;
  used?: boolean;
}

/** All that a `BoardView` shows. */
interface Diagram {
  sides: Side[];
  /** The seat whose home is at the bottom. */
  bottom: number;
  /** The seat whose numbers are on the rails. */
  numbering: number;
  cube?: Cube | null;
  dice?: Die[];
  arrows?: Arrow[];
}

/** A theme's measurements, colours and images, from `renderer.artwork`, in the pixels of its picture. */
interface Artwork {
  width: number;
  rail: number;
  field: number;
  halves: [left: number, right: number][];
  pitch: number;
  radius: number;
  step: number;
  tray: { width: number; height: number; slab: number };
  /** For the near side and the far one, by point. */
  places: [x: number, y: number, direction: number][][];
  colours: Record<string, string>;
  images: Record<string, string>;
}

interface Catalogue {
  language: string;
  direction: "ltr" | "rtl";
  words: Record<string, string>;
  phrases: Record<string, string>;
}

/** What the page asks of the server. */
interface Order {
  do: string;
  [detail: string]: unknown;
}

/** A button that the server offers. The page sends its order back as it came. */
interface Action {
  label: string;
  order: Order;
  place: "main" | "side" | "answer" | "result" | "menu";
  tone?: "main" | "good" | "grave";
  /** A question to confirm before the order is sent. */
  question?: RichText;
  /** It has been pressed, and stays only to say so. */
  done?: boolean;
}

/** A win that is celebrated. */
interface Feat {
  /** How many times the stake was won, or 0 for a plain game. */
  stars: number;
  /** Whether it won a match. */
  cup: boolean;
  name: string | null;
}

interface Result {
  feat?: Feat;
  winner: number | null;
  headline: RichText;
  lines: RichText[];
  score: number[] | null;
}

/** Something that happened in a match, sent once and in order. `ended` may come alone, so it carries its board. */
type MatchEvent = { words: RichText } & (
  | { kind: "opened"; dice: number[]; sides: Side[]; cube: Cube | null; uses: Die[] }
  | { kind: "rolled"; seat: number; uses: Die[] }
  | { kind: "played"; seat: number; steps: Step[]; rule: string }
  | { kind: "cube"; seat: number; cube: Cube }
  | { kind: "said" }
  | { kind: "ended"; game: number; sides: Side[]; cube: Cube | null; result: Result }
);

interface Player {
  name: string;
  score: number | null;
  /** The points that win the match, or 0. */
  goal: number;
}

/** Both clocks in seconds, as they stood when the state was sent. */
interface Clocks {
  banks: number[];
  delay: number;
  running: number | null;
  /** Whether the running clock stands still, because the bot or its player's platform has been down. */
  paused: boolean;
}

/** One viewer's whole view of a match. */
interface State {
  match: number;
  game: number;
  turn: number;
  /** How many events the match has had. */
  events: number;
  /** The seats that the viewer plays: none for a watcher, and both where two share a device. */
  seats: number[];
  /** The seat that must act. */
  actor: number | null;
  againstComputer: boolean;
  players: Player[];
  title: string;
  note: string;
  status: RichText;
  /** Whether the status is an offer or a warning, which names no dice and cannot wait for a roll. */
  urgent: boolean;
  /** The position before this turn's steps, with the arrows of the last turn. */
  board: Diagram;
  /**
   * For the player to move alone: the steps of the chat's buttons, and whether the last step ends the turn.
   * The tree is left out if the page already has it.
   */
  move: { steps: Step[]; quick: boolean; tree?: Tree } | null;
  /** Whether a roll that the bot made by itself is shown without waiting for a tap. */
  rollsForMe: boolean;
  /** In a guided game: what the coach says at this turn, the play that it shows, and whether it holds one back. */
  coach: { lines: RichText[]; beforeRoll: RichText[]; arrows: Arrow[]; holdsPlay: boolean } | null;
  clocks: Clocks | null;
  /** Seconds until a clocked match's next game begins by itself. */
  countdown: number | null;
  actions: Action[];
  /** Of the game on the board, when no other has followed it. */
  result: Result | null;
  happenings: MatchEvent[];
}

/** Whether a player can write to their opponent. */
interface Talk {
  state: "closed" | "unasked" | "waiting" | "open";
  /** The same in words. */
  note: RichText;
  /** The most characters in a message. */
  longest: number;
}

interface Answer {
  id: string;
  refusal?: RichText;
  /** The viewer's message, as it was passed on. */
  said?: RichText;
  /** The name of a review to open. */
  study?: string;
  /** A link for the viewer to pass on. */
  link?: { address: string; advice: RichText };
  /** The page of the rules that was asked for, and how many there are. */
  rules?: { title: string; text: RichText; picture: { url: string; alt: string }; pages: number };
  /** The part of a large tree that was asked for. */
  tree?: Tree;
}

/** A message from the server. Each part is sent only when it has changed. */
interface Message {
  catalogue?: Catalogue;
  artwork?: Artwork;
  state?: State;
  /** Which seats have a board open and in sight. */
  present?: boolean[];
  phrases?: { seat: number; phrase: string }[];
  talk?: Talk;
  /** The opponent's messages, and news of the talk. Each is sent once. */
  lines?: RichText[];
  answer?: Answer;
  /** A rematch has begun, and the page is to go there. */
  nextMatch?: number;
  /** Why the server has closed the connection for good. */
  closeReason?: RichText;
}

/** The reply to a sign-in: the screen to show, or why there is none. */
type Destination =
  { token: string; match: number } | { token: string; study: string } | { refusal: RichText; catalogue: Catalogue };

/** What a guest link shows before its seat is taken. */
interface GuestPage {
  catalogue: Catalogue;
  artwork: Artwork;
  welcome: {
    headline: RichText;
    lines: string[];
    board: Diagram;
    /** To be sent back, as what the visitor has agreed to. */
    terms: string;
    /** Null for a guest who has a name already. */
    nameLabel: string | null;
    button: string;
    smallPrint: string;
  };
  /** Why the last try did not take the seat. */
  problem: RichText | null;
}

// Studies: reviews, puzzles and the analysis board.

/** One decision, or the end of a game. */
interface Slide {
  board: Diagram;
  players: Player[];
  actor: number | null;
  againstComputer: boolean;
  /** May contain line breaks. */
  text: RichText;
}

interface ReviewSlide extends Slide {
  heading: string;
  game: number;
  /** Seat 0's winning chance after this decision. */
  chance: number;
  grade: "" | "error" | "blunder";
  /** The best play, where another was made. */
  best: Arrow[] | null;
  /** The code of the position before this decision. The end of a game has none. */
  position?: string;
}

interface Review {
  slides: ReviewSlide[];
  /** The seats whose errors can be seen apart from the other's. */
  filters: [seat: number, label: string][];
  /** The seat whose errors are marked at first, or null for both. */
  only: number | null;
  /** The slide on which it opens, under the `summary`. */
  first: number;
  summary: RichText;
}

interface Puzzle {
  name: string;
  slide: Slide;
  /** Null once it has been answered. A cube decision has choices, and no tree. */
  question: { tree: Tree | null; choices: [label: string, word: string][] } | null;
}

interface Study {
  catalogue: Catalogue;
  artwork: Artwork;
  title: string;
  words: Record<string, string>;
  review?: Review;
  puzzle?: Puzzle;
  analysis?: Analysis;
}

interface RequestOptions {
  signal?: AbortSignal | null;
  /** Is given each part of an answer that comes in parts. */
  onPart?: (part: object) => void;
}

/** Posts a request about a study. Resolves to null if the server could not be reached. */
type StudyClient = (
  body: object,
  options?: RequestOptions,
) => Promise<
  | (Partial<Study> & {
      refusal?: RichText;
      pending?: RichText;
      tree?: Tree;
      boards?: [name: string, label: RichText][];
    })
  | null
>;
