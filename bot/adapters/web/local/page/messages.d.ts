// What a room of the local page sends.

interface ChatMessage extends ChatScreen {
  id: string;
  version: number;
  /** The player who typed it, or null for the bot. */
  author: string | null;
}

interface RoomState {
  messages: ChatMessage[];
  /** The newest message of a match, with the match and its turn. */
  board: { message: string; turn: [match: number, turn: number] } | null;
}

interface Reply {
  notes?: Spans[];
  /** The name of the player whose press it was. */
  player?: string;
  /** The name of a player whom this action has erased. */
  forgotten?: string;
}

interface Labels {
  language: string;
  direction: string;
  /** What the players are called until they choose names. */
  names: string[];
  /** The room's players now. */
  players: string[];
  /** Their ids, in the same order. */
  ids: string[];
  /** The ids of the newest match's players, by seat. */
  seats: (string | null)[];
  commands: Record<string, string>;
  words: Record<string, string>;
  artwork: Artwork;
}
