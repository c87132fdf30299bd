import { language } from "../i18n";

const en = {
  classic: [
    [
      "Bidding",
      "Each gets 17 cards and speaks once: no bid, or 1, 2 or 3, above any earlier bid. The highest is landlord and takes the three cards of the kitty. If nobody bids, the cards are dealt again, twice at most.",
    ],
    [
      "Playing",
      "The landlord leads. In turn, beat the last play with a higher one of the same kind and size, or pass. A straight has five cards or more; no run holds a 2 or a joker. Attached cards do not count. A bomb beats other kinds, and the rocket everything.",
    ],
    [
      "The score",
      "Each farmer wins or loses the stake times the bid, and the landlord the sum. It doubles, up to the room's cap, for each bomb or rocket, for a spring (the farmers never played) and for an anti-spring (the landlord played only once). Leaving or timing out three times is running away, and you pay for it.",
    ],
    [
      "Your cards",
      "Tap a stack to take what you need, and again for another number. For a straight, swipe across its stacks or tap each.",
    ],
  ],
  doudizhu: [
    [
      "Playing",
      "The landlord leads. In turn, beat the last play with a higher one of the same kind and size, or pass. A bomb (four to eight of a rank) beats other kinds, a longer bomb a shorter, and four jokers everything. There are no straights, triples with a single, or two-joker rockets.",
    ],
    [
      "The landlord",
      "Whoever draws the marked card is landlord and takes the eight cards of the kitty, unless another player grabs open and plays face up. The marked player may yield to the next, and can then play no bombs.",
    ],
    [
      "The score",
      "Each farmer wins or loses one stake, and the landlord the sum. Grabbing open triples it. A landlord who plays four jokers wins double, or loses nothing. Leaving or timing out three times is running away: you pay for your whole side.",
    ],
    [
      "Your cards",
      "Tap a stack to take what you need, and again for another number. Swipe across stacks for a run.",
    ],
  ],
  aim: "One landlord plays against the farmers. The first to run out of cards wins for their side. Suits never count; ranks go from high to low:",
  bobing: {
    cakes:
      "Take turns to roll six dice, and hope for red 4s. Each roll below wins its cake, while any are left.",
    claims:
      "These claim the one Champion (状元) cake, from lowest to highest. Only your latest claim counts, even if it is lower. Of equal claims the earlier leads.",
    end: "The game ends when the other cakes are gone and a claim stands. The best claim is Champion.",
    notes: {
      ONE_FOUR: "一秀",
      TWO_FOURS: "二举",
      FOUR_ALIKE: "四进 · any face but 4; 4s beside it win too",
      THREE_FOURS: "三红",
      STRAIGHT: "对堂",
      FOUR_FOURS: "四王 · ranked by the other two dice's sum",
      FIVE_ALIKE: "五子 · ranked by the odd die",
      FIVE_FOURS: "五王 · ranked by the odd die",
      SIX_RED: "六勃红 · six 4s or 1s. Ends the game",
      GOLDEN_FLOWER: "状元插金花 · Champion for good, and takes all the Straights",
      SIX_BLACK: "六勃黑 · six 2s, 3s, 5s or 6s. You are out",
    },
  },
};

const zh: typeof en = {
  classic: [
    [
      "叫分",
      "每人 17 张牌，轮流叫一次：不叫，或叫 1、2、3 分，要比前面的高。叫分最高的当地主，拿三张底牌。都不叫就重新发牌，最多重发两次。",
    ],
    [
      "出牌",
      "地主先出。之后轮流用牌型、张数相同而点数更大的牌压过，或者不出。顺子至少五张；2 和王不能连。带的牌不比大小。炸弹能压其他牌型，王炸最大。",
    ],
    [
      "计分",
      "每个农民输赢底分乘叫分，地主输赢其总和。每出一个炸弹或王炸翻一倍，春天（农民一张没出）或反春（地主只出了一手）再翻一倍，到房间的封顶为止。中途退出或超时三次算逃跑，要赔分。",
    ],
    ["选牌", "点一叠牌，会选好需要的张数，再点可以换张数。划过或逐个点几叠，就能选顺子。"],
  ],
  doudizhu: [
    [
      "出牌",
      "地主先出。之后轮流用牌型、张数相同而点数更大的牌压过，或者不出。炸弹（四到八张同点）能压其他牌型，张数多的更大，四王最大。没有单顺、三带一、四带二和双王火箭。",
    ],
    [
      "定地主",
      "摸到地主牌的人当地主，拿八张底牌；其他人可以抢敞，亮着牌当地主。没人抢时，摸到的人也可以让庄给下家，但自己本局不能出炸弹。",
    ],
    [
      "计分",
      "每个农民输赢一份底分，地主输赢其总和。抢敞乘三。地主出过四王，赢了加倍，输了不赔。中途退出或超时三次算逃跑，一人赔全队的分。",
    ],
    ["选牌", "点一叠牌，会选好需要的张数，再点可以换张数。划过几叠，就能选连牌。"],
  ],
  aim: "一人当地主，其余是农民。谁先出完牌，谁那一方就赢。不比花色，点数从大到小是：",
  bobing: {
    cakes: "大家轮流掷六粒骰子，红四越多越好。掷中什么就拿什么饼，先到先得，博完为止。",
    claims:
      "状元只有一个，下面几种从小到大，大的可以追过小的。每人只算最近一次，哪怕比上次小；一样大时先掷出的领先。",
    end: "其他饼都博完、又有人博到状元时，本局结束，最大的当状元。",
    notes: {
      ONE_FOUR: "一个四",
      TWO_FOURS: "两个四",
      FOUR_ALIKE: "四以外的四粒同点；带四可兼得一秀或二举",
      THREE_FOURS: "三个四",
      STRAIGHT: "一到六各一粒",
      FOUR_FOURS: "四个四，比另外两粒的点数之和",
      FIVE_ALIKE: "四以外的五粒同点，比剩下的一粒",
      FIVE_FOURS: "五个四，比剩下的一粒",
      SIX_RED: "六个四或六个一，本局立即结束",
      GOLDEN_FLOWER: "稳拿状元，所有对堂也一并归你",
      SIX_BLACK: "六个二、三、五或六，掷中的人出局",
    },
  },
};

export const words = () => (language === "zh" ? zh : en);
