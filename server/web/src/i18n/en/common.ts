export const common = {
  appName: "Teahouse",
  locale: "en",
  otherLanguage: "中文",
  ok: "OK",
  cancel: "Cancel",
  close: "Close",
  back: "Back",
  more: "Show more",
  retry: "Try again",
  loading: "Loading…",
  copy: "Copy link",
  copied: "Link copied",
  copyByHand: "Press and hold the link to copy it",
  qrCode: "QR code of the link",
  scanAdvice: "Scan with the phone's camera. If WeChat will not open it, choose “Open in browser”.",
  onlyThisMachine:
    "This link works only on this computer. To let others in, start the server with --host 0.0.0.0.",
  mute: "Turn sound off",
  unmute: "Turn sound on",
  you: "You",
  declaredBot: (name: string) => `${name} [bot]`,
  bot: (seat: number) => `Bot #${seat}`,
  points: (count: number) => `${count} ${Math.abs(count) === 1 ? "point" : "points"}`,
  coins: (count: number) => `${count} ${Math.abs(count) === 1 ? "coin" : "coins"}`,
  list: (items: string[]) => items.join(", "),
  duration: (seconds: number) =>
    seconds < 90
      ? `${Math.ceil(seconds)} s`
      : seconds < 5400
        ? `${Math.ceil(seconds / 60)} min`
        : seconds < 172_800
          ? `${Math.ceil(seconds / 3600)} hours`
          : `${Math.ceil(seconds / 86_400)} days`,
  secondsLeft: (seconds: number) => `${seconds} seconds left`,
  announcement: (admin: string) => `Announcement from ${admin}`,
  connecting: "Connecting…",
  cannotConnect:
    "Still connecting. Check that you are on the server's network, and turn off any VPN, proxy or iCloud Private Relay.",
  reconnecting: "Connection lost. Reconnecting…",
  serverRestarting: "The server is restarting. Your game will go on in a moment.",
  serverFull: "The server is full. Waiting for room…",
  storageFailing: "The server cannot save just now. Play is paused, and nobody loses time.",
  draining: "The server is about to stop, so no new games begin.",
  openElsewhere: "Open somewhere else",
  openElsewhereAdvice: "Your account is now in use in another tab or on another device.",
  useHere: "Use it here",
  disconnected: "Disconnected",
  kicked: "An admin disconnected you. Your seat is kept for a few minutes.",
  banned: "An admin has banned this account.",
  badOrigin:
    "The server does not accept this page's address. Ask its operator to add the address to “origins”.",
  closedWith: (code: number) => `The server closed the connection (code ${code}).`,
  reconnect: "Connect again",
  cannotLogIn: "Cannot log in",
  startAfresh: "Start with a new name",
  crashed: "Something went wrong on this page. Your seat is kept.",
  reload: "Reload",
  admin: "Admin",
  fromAdmin: "From an admin",
  unmuted: "You may chat and post again.",
  deletedPlayer: (id: string) => `Deleted player ${id}`,
  games: (count: number) => `${count} ${count === 1 ? "game" : "games"}`,
};
