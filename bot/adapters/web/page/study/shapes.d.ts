// What the server says of a review or a puzzle. bot/adapters/web/studies.py has the other direction.

/** One decision, or the end of a game. */
interface Slide {
  board: Diagram;
  players: Player[];
  actor: number | null;
  /** With line breaks. */
  text: Words;
}

interface ReviewSlide extends Slide {
  heading: string;
  game: number;
  /** Seat 0's, afterwards. */
  chance: number;
  grade: "" | "error" | "blunder";
  /** The best play, where another was made. */
  best: Arrow[] | null;
}

interface Review {
  slides: ReviewSlide[];
  /** The seats whose errors can be seen apart from the other's. */
  filters: [seat: number, label: string][];
  /** The one to begin with. */
  only: number | null;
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
}

/** Sends an inquiry. Null means that the server could not be reached. */
type Inquire = (
  inquiry: object,
) => Promise<
  (Partial<Study> & { refusal?: Words; pending?: Words; tree?: Tree; boards?: [name: string, label: Words][] }) | null
>;
