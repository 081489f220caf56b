// What the analysis board and its server say to each other.

/** A position with all that bears on it, as it is being set up. It may be impossible. */
interface Setup {
  variant: string;
  sides: Side[];
  mover: number;
  phase: "roll" | "move" | "doubled" | "beavered";
  /** The higher first. There are dice in the phase "move" alone. */
  dice: number[] | null;
  cube: { value: number; owner: number | null };
  /** The points that win the match, or 0 for a single game. */
  length: number;
  score: number[];
  crawford: boolean;
  jacoby: boolean;
  beavers: boolean;
}

/** What the page must know of a game in order to set up its positions. */
interface GameRules {
  title: string;
  start: Setup;
  artwork: Artwork;
  /** For each of a side's points, the other side's number for it. */
  facing: number[];
  /** What happens to a lone checker when an enemy arrives. */
  contact: "hit" | "pin" | "block";
  /** How many dice a double gives to play. */
  doubleSteps: number;
  hasCube: boolean;
  hasMoneyPlay: boolean;
  lengths: [shortest: number, longest: number];
}

interface Analysis {
  name: string;
  setup: Setup;
  /** Whether the player's platform has groups to ask. */
  hasGroups: boolean;
  games: Record<string, GameRules>;
}

/** A play or a cube action, with its figures as text. */
interface Candidate {
  label: string;
  equity: string;
  /** The standard error of a rolled-out equity. */
  error: string;
  loss: string;
  chances: RichText;
  grade: "best" | "" | "error" | "blunder";
  arrows: Arrow[];
}

interface Verdict {
  heading: RichText;
  /** How deep the computer has looked. */
  depth: RichText;
  candidates: Candidate[];
  notes: RichText;
}

/** Whether a verdict may unrate a win against the computer. To agree, the request goes again with `consent`. */
interface Question {
  text: RichText;
  label: string;
  consent: number;
}

interface AnalysisAnswer {
  refusal?: RichText;
  /** The point that a refusal names, in the mover's numbering. */
  point?: number | null;
  question?: Question;
  verdict?: Verdict;
  /** The position's ID. */
  id?: string;
  /** What a pasted text describes. */
  setup?: Setup;
  /** A rollout that is still running. */
  progress?: { share: number };
  /** A refusal that the same request may not meet in a moment. */
  isPassing?: boolean;
  /** Of the chat's buttons for the position, which are pressed through the home. */
  tokens?: { playOn: string; askGroup: string | null };
  /** On words of a paste that set nothing. */
  note?: RichText;
}
