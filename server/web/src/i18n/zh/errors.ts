import type { errors as en } from "../en/errors";

export const errors: typeof en = {
  byCode: {
    UNKNOWN_REQUEST: () => "服务器不认识这个请求，请刷新页面。",
    INVALID_ARGUMENT: () => "填写的内容有误，请检查后重试。",
    INTERNAL: () => "服务器出错了，请重试。一直这样请告诉管理员。",
    STORAGE_UNAVAILABLE: () => "服务器暂时无法存档，请稍后再试。",
    BUSY: () => "服务器正忙，请稍后再试。",
    NOT_ADMIN: () => "只有管理员可以这样做。",
    NOT_FOUND: () => "没有找到，请核对名字或编号。",
    BAD_TEXT: ({ character, limit }) =>
      character
        ? `内容里不能有字符 ${character}，请删掉。`
        : limit
          ? `请写 1 到 ${limit} 个字。`
          : "请写一行普通文字。",
    NOT_DEVELOPMENT: () => "只有开发服务器允许这样做。",
    LIMIT_REACHED: ({ limit }) => (limit ? `已达上限（${limit}），请稍后再试。` : "已达上限，请稍后再试。"),
    RATE_LIMITED: ({ wait }) => (wait ? `操作太频繁，请 ${wait}后再试。` : "操作太频繁，请稍后再试。"),
    DRAINING: () => "服务器即将停机，不再开新局，请稍后再来。",
    REDIRECT: () => "正在转到另一台服务器…",
    NOT_LOGGED_IN: () => "你还没有登录，请刷新页面。",
    ALREADY_LOGGED_IN: () => "你已经登录了，请刷新页面。",
    BAD_TOKEN: () => "这个浏览器的登录已失效。请重新登录，或换个名字开始。",
    BAD_CREDENTIALS: () => "名字或密码不对。",
    BAD_NAME: ({ character, limit }) =>
      character
        ? `名字里不能有 ${character}，请用汉字、字母或数字。`
        : limit
          ? `名字要有 1 到 ${limit} 个字。`
          : "请换个名字：要以汉字、字母或数字开头，也不能冒充机器人。",
    NAME_TAKEN: () => "这个名字有人用了，请换一个。",
    BAD_PASSWORD: () => "密码要有 8 到 128 位。",
    ALREADY_REGISTERED: () => "这个账号已经设过密码了。",
    BANNED: ({ wait }) => (wait ? `这个账号已被封禁，${wait}后解除。` : "这个账号已被管理员封禁。"),
    MUTED: ({ wait }) => (wait ? `你已被禁言，${wait}后解除。` : "你已被管理员禁言。"),
    BAD_LOGIN_CODE: () => "这个链接已用过或已过期，请重新生成一个。",
    REGISTRATION_NEEDED: () => "这里只对注册玩家开放，设个密码就能继续。",
    INVITATION_NEEDED: () => "新玩家需要有效的邀请码。请核对，或向管理员要一个。",
    NAME_RESERVED: () => "这个名字是留给工作人员的，请换一个。",
    NO_RELIEF: ({ needed }) => (needed ? `金币少于 ${needed} 才能领救济金。` : "这里不发救济金。"),
    RELIEF_CLAIMED: ({ wait }) => `今天的救济金已经领过了，${wait}后可以再领。`,
    ESCAPED_TOO_OFTEN: ({ wait }) => `你今天逃跑次数太多，${wait}后才能进积分场。可以先开好友桌。`,
    NO_SUCH_ROOM: () => "没有这个房间，请在大厅里选一个。",
    NO_SUCH_TABLE: () => "这张桌子不存在或已散了。请核对桌号，或另选一桌。",
    ALREADY_SEATED: () => "你已经有座位了，请先离开那一桌。",
    NOT_SEATED: () => "你还没有入座，请先坐下。",
    TABLE_FULL: () => "这桌坐满了。可以旁观，或换一桌。",
    NOT_ENOUGH_COINS: ({ needed, relief }) =>
      (needed ? `这里至少要 ${needed} 金币，` : "金币不够，") +
      (relief ? `你今天可以领 ${relief} 金币的救济金。` : "先去积分场玩吧。"),
    BOTS_NOT_ALLOWED: () => "这里不能加机器人。请等人来，或换个房间。",
    NO_SUCH_SEAT: () => "那个座位已经没人了。",
    GAME_IN_PROGRESS: () => "这桌正在游戏中。可以旁观，或等这局结束。",
    NO_GAME: () => "现在没有进行中的对局，请等下一局。",
    PAUSED: () => "游戏暂停中，请等恢复后再试。",
    STALE_SEED: () => "这桌已经换了一局，请再试一次。",
    TOO_FEW_PLAYERS: ({ needed }) =>
      needed
        ? `至少要 ${needed} 人才能开始。邀请朋友，或加个机器人吧。`
        : "人数不够。邀请朋友，或加个机器人吧。",
    STARTS_WHEN_READY: () => "坐满并且都准备好后会自动开局。",
    OUT_OF_GAME: () => "你退出的那一局还没结束，请等它结束再加入。",
    STALE_DECISION: () => "慢了一步，这一轮已经过了。",
    NOT_YOUR_TURN: () => "还没轮到你。",
    WRONG_MOVE: () => "现在不能这样操作。",
    CARDS_NOT_HELD: () => "你手里没有这些牌，请重新选。",
    NOT_A_PLAY: () => "这几张牌不成牌型，可以点「提示」。",
    NO_STRAIGHTS: () => "两副牌的玩法没有顺子，可以出双顺或三顺。想打顺子，请到大厅选“经典斗地主”。",
    NO_TRIPLE_WITH_SINGLE: () => "这里不能三带一：每个三张都要各带一对，或者都不带。",
    NO_FOUR_WITH_TWO: () => "这里不能四带二，四张可以当炸弹出。",
    NO_ROCKET: () => "两副牌没有王炸，要四张王才是炸弹。",
    WRONG_KIND: () => "要出牌型和张数都相同的牌，或者炸弹。",
    TOO_LOW: () => "这手牌不够大。换大一点的，或者不出。",
    MUST_LEAD: () => "轮到你先出，不能不出。",
    NO_PARTY: () => "这台服务器上没有博饼活动，请向主持人要链接。",
    BAD_DOOR_CODE: () => "入场口令不对，请问问主持人。",
    PARTY_FULL: () => "每一桌都坐满了，请让主持人加座位。",
    REMOVED_FROM_PARTY: () => "主持人已把你移出名单。想回来请找主持人。",
    COSTS_A_PRIZE: () => "这样做会让人失去奖品。",
    TABLE_IN_USE: ({ needed }) =>
      needed
        ? `这桌已有 ${needed} 人，请先把一些人换到别桌。`
        : "这桌已有计入成绩的对局，请先把它设为不计成绩。",
    OUT_OF_RANGE: ({ needed, limit }) => `请填 ${needed} 到 ${limit} 之间的数字。`,
    BOMBS_VOID: () => "你让了庄，这局不能出炸弹，可以拆开出。",
  },
  unknown: (code) => `服务器拒绝了这个操作（错误 ${code}）。请刷新页面后重试。`,
  interrupted: "刚才连接断了。如果没有生效，请再试一次。",
  reason: (text) => `原因：${text}`,
};
