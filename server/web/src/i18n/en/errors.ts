import type { ErrorCode } from "teahouse-client/pb";

/** What came with an error. Each is 0 or empty if it did not. */
export interface Figures {
  needed: number;
  limit: number;
  wait: string;
  character: string;
  relief: number;
}

type ByCode = Record<Exclude<keyof typeof ErrorCode, "UNSPECIFIED">, (figures: Figures) => string>;

const byCode: ByCode = {
  UNKNOWN_REQUEST: () => "The server does not know this request. Reload the page.",
  INVALID_ARGUMENT: () => "The server did not accept those details. Check them and try again.",
  INTERNAL: () => "The server ran into a problem. Try again; if it goes on, tell its operator.",
  STORAGE_UNAVAILABLE: () => "The server cannot save just now. Try again in a moment.",
  BUSY: () => "The server is busy. Try again in a moment.",
  NOT_ADMIN: () => "Only an admin can do that.",
  NOT_FOUND: () => "That was not found. Check the name or number.",
  BAD_TEXT: ({ character, limit }) =>
    character
      ? `The text cannot have the character ${character}. Remove it.`
      : limit
        ? `Write 1 to ${limit} characters.`
        : "Write one line of ordinary text.",
  NOT_DEVELOPMENT: () => "Only a development server allows that.",
  LIMIT_REACHED: ({ limit }) =>
    limit
      ? `The limit of ${limit} has been reached. Try again later.`
      : "The limit has been reached. Try again later.",
  RATE_LIMITED: ({ wait }) => `That is too often. Try again in ${wait || "a moment"}.`,
  DRAINING: () => "The server is about to stop and begins no new games. Come back later.",
  REDIRECT: () => "Moving to another server…",
  NOT_LOGGED_IN: () => "You are not logged in. Reload the page.",
  ALREADY_LOGGED_IN: () => "You are logged in already. Reload the page.",
  BAD_TOKEN: () => "This browser's login has expired. Log in again, or start with a new name.",
  BAD_CREDENTIALS: () => "The name or the password is wrong.",
  BAD_NAME: ({ character, limit }) =>
    character
      ? `A name cannot have ${character}. Use letters, digits and spaces.`
      : limit
        ? `A name has 1 to ${limit} characters.`
        : "Choose another name: it must begin with a letter or a digit, and not look like a bot's.",
  NAME_TAKEN: () => "Somebody has that name. Choose another.",
  BAD_PASSWORD: () => "A password has 8 to 128 characters.",
  ALREADY_REGISTERED: () => "This account has a password already.",
  BANNED: ({ wait }) =>
    wait ? `An admin has banned this account for another ${wait}.` : "An admin has banned this account.",
  MUTED: ({ wait }) => (wait ? `An admin has muted you for another ${wait}.` : "An admin has muted you."),
  BAD_LOGIN_CODE: () => "This link has been used or has expired. Ask for a new one.",
  REGISTRATION_NEEDED: () => "This server is for registered players. Set a password to go on.",
  INVITATION_NEEDED: () =>
    "New players need a valid invitation code here. Check yours, or ask an admin for one.",
  NAME_RESERVED: () => "That name is kept for the staff. Choose another.",
  NO_RELIEF: ({ needed }) =>
    needed ? `Relief is for players with fewer than ${needed} coins.` : "This server gives no relief.",
  RELIEF_CLAIMED: ({ wait }) => `You have had today's relief. Claim it again in ${wait}.`,
  ESCAPED_TOO_OFTEN: ({ wait }) =>
    `You have run away too often today. Wait ${wait} to play for points, or open a private table.`,
  NO_SUCH_ROOM: () => "There is no such room. Choose one in the lobby.",
  NO_SUCH_TABLE: () => "That table is not open. Check the code, or choose another.",
  ALREADY_SEATED: () => "You have a seat already. Leave it first.",
  NOT_SEATED: () => "You have no seat. Sit down first.",
  TABLE_FULL: () => "That table is full. Watch it, or choose another.",
  NOT_ENOUGH_COINS: ({ needed, relief }) =>
    `You need ${needed || "more"} coins here. ${relief ? `You can claim ${relief} as today's relief.` : "Try a room that plays for points."}`,
  BOTS_NOT_ALLOWED: () => "Bots may not sit here. Wait for people, or choose another room.",
  NO_SUCH_SEAT: () => "Nobody is in that seat any more.",
  GAME_IN_PROGRESS: () => "A game is in progress there. Watch it, or wait until it ends.",
  NO_GAME: () => "No game is in progress. Wait for the next.",
  PAUSED: () => "The table is paused. Try again when play goes on.",
  STALE_SEED: () => "The table has moved on to another game. Try again.",
  TOO_FEW_PLAYERS: ({ needed }) => `A game needs ${needed || "more"} players. Invite a friend, or add a bot.`,
  STARTS_WHEN_READY: () => "The game starts once every seat is filled and ready.",
  OUT_OF_GAME: () => "You left a game that is still going on. Wait until it ends.",
  STALE_DECISION: () => "Too late: play has moved on.",
  NOT_YOUR_TURN: () => "It is not your turn yet.",
  WRONG_MOVE: () => "That does not answer what is being asked.",
  CARDS_NOT_HELD: () => "You do not hold those cards. Choose again.",
  NOT_A_PLAY: () => "Those cards are not a play. Try Hint.",
  NO_STRAIGHTS: () =>
    "The two-deck game has no straights. Play runs of pairs or triples, or try Classic Dou Dizhu in the lobby.",
  NO_TRIPLE_WITH_SINGLE: () => "Each triple takes one pair here. Single cards cannot go with triples.",
  NO_FOUR_WITH_TWO: () => "The two-deck game has no four with two. Play the four as a bomb.",
  NO_ROCKET: () => "Two jokers are no rocket here. It takes all four.",
  WRONG_KIND: () => "Play the same kind and number of cards, or a bomb.",
  TOO_LOW: () => "Those cards are not high enough. Choose higher ones, or pass.",
  MUST_LEAD: () => "You have the lead, so you must play.",
  NO_PARTY: () => "There is no party on this server. Ask the organiser for the link.",
  BAD_DOOR_CODE: () => "That is not the door code. Ask the organiser for it.",
  PARTY_FULL: () => "Every table is full. Ask the organiser to add seats.",
  REMOVED_FROM_PARTY: () => "The organiser has taken you off the guest list. Ask them to put you back.",
  COSTS_A_PRIZE: () => "That would cost someone a prize.",
  TABLE_IN_USE: ({ needed }) =>
    needed
      ? `That table has ${needed} guests. Move some of them first.`
      : "That table has a game that counts. Strike the game first.",
  OUT_OF_RANGE: ({ needed, limit }) => `Choose a number from ${needed} to ${limit}.`,
  BOMBS_VOID: () => "You yielded, so you cannot play a bomb in this deal. Split it instead.",
};

export const errors = {
  byCode,
  unknown: (code: number) => `The server refused that (error ${code}). Reload the page and try again.`,
  interrupted: "The connection broke just then. If that did not happen, try again.",
  reason: (text: string) => ` Reason: ${text}`,
};
