// What the home is sent, and the chat's screens as both pages get them.

type Spans = [text: string, style: string][];

interface ChatButton {
  label: string;
  token: string;
  tone: string;
  enabled: boolean;
  /** Where it opens the web board: the address, and the name of what it shows. */
  app: [address: string, name: string, payload: string] | null;
  /** The code of the invitation that it would send to another chat. */
  share?: string | null;
}

interface ChatScreen {
  text: Spans;
  rows: ChatButton[][];
  picture: { url: string; alt: string } | null;
  file: { url: string; name: string } | null;
}

/** A match in a list. */
interface MatchCard {
  board: string;
  /** On the local page, the room that it is played in, if not the solo player's. */
  room?: string;
  /** The opponent's, or both players' for a watcher. */
  names: string[];
  terms: string;
  score: number[] | null;
  /** The words that say so, or nothing. */
  yourTurn: string;
  isWaiting: boolean;
  variant: string;
  diagram: Diagram;
}

interface Overview {
  catalogue: Catalogue;
  words: Record<string, string>;
  /** By variant. Backgammon's is always there. */
  artwork: Record<string, Artwork>;
  matches: MatchCard[];
  starts: {
    terms: string;
    /** The game of those terms, and its first position. */
    variant: string;
    diagram: Diagram;
    levels: [label: string, token: string][];
    waiting: { label: string; names: string[]; token: string }[];
  };
  communities: { id: string; name: string; matches: MatchCard[] }[];
  /** The first is New game. */
  destinations: { name: string; label: string; icon: string }[];
}

interface HomeAnswer {
  overview?: Overview;
  digest?: string;
  words?: Record<string, string>;
  /** The next match that waits for the player. */
  next?: MatchCard | null;
  screens?: ChatScreen[];
  notes?: Spans[];
  /** A match to go to. */
  board?: string;
  room?: string;
  /** A review or a puzzle to open. */
  study?: string;
  /** The match whose invitation or place in the queue the screens show, and the link that accepts it. */
  waiting?: number;
  link?: string | null;
  refusal?: RichText;
  catalogue?: Catalogue;
}

/** Resolves to null if the server could not be reached. */
type HomeClient = (body: object, options?: RequestOptions) => Promise<HomeAnswer | null>;

/** What an address shows: a match or a study, a chat's screen, a waiting match, or with none of them the home. */
interface Place {
  board?: string;
  screen?: string;
  community?: string;
  waiting?: string;
  room?: string;
}
