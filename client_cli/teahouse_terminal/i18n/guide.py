"""The help, the rules in brief, and the lobby's menu. Every line fits 80 columns."""

from enum import unique

from teahouse_terminal.i18n.sentence import Sentence


@unique
class Guide(Sentence):
    MENU = (
        "join              a quick seat          rooms, tables  what there is to choose\n"
        "join ROOM|#7|CODE a seat you choose     watch [#7]     follow a game\n"
        "private           a table for friends   profile, top   your record; the best\n"
        "games, ledger     your past, in pages   replay, verify look back at a game"
    )
    KEYS = "Tab completes | Up: history | PgUp: log | help | rules | quit"
    KEYS_ON_TURN = "Tab: next hint | Enter plays it | Esc clears | help | rules | say TEXT"
    KEYS_REPLAY = "Right, Space: on | Left: back | Home, End | q: quit"
    NOW = "What you can do now"
    FURTHER = "rules has the rules in brief, help all every command."
    LOBBY = (
        "join doudizhu-4          sit in that room, at the best free table\n"
        "join #7, join K7PQ2M     sit at table 7, or at the private table with that code\n"
        "private [GAME] [seats=4] [stake=2] [turn=60] [late]    open a private table\n"
        "top [coins|wins|...]     a leaderboard\n"
        "board, post TEXT         the message board\n"
        "register, lang zh, quit  set a password; speak Chinese; go"
    )
    WATCHING = (
        "say TEXT       chat with the table\n"
        "leave          stop watching\n"
        "join #{table:<8} sit down here, if a seat is free"
    )
    BETWEEN = (
        "replay, verify step through your last game; check its draw\n"
        "say TEXT       chat\n"
        "leave, quit    back to the lobby; go. Both are free now"
    )
    BOTS = "bot, bots      add a bot; fill the table (unbot dismisses one)"
    GET_READY = "Enter, ready   get ready for the next game"
    BEGIN = "startbp        begin the game"
    NOT_YOUR_TURN = "It is not your turn. You can type ahead, and press Enter when it is."
    IN_GAME = (
        "say TEXT       chat\n"
        "trustee        let the trustee (托管) play for you, or take over again\n"
        "leave, quit    both ask first, if leaving costs anything"
    )
    BELOW_ALL = "PLACE is a room, a table such as #7, or a code. Organisers: help admin."
    ABOVE_ADMIN = "For admins. ROOM is an id, a name or a number; help all has the rest."
    BELOW_ADMIN = (
        "help party           set-up, guests, prizes; its tables count as ROOMs above\n"
        "help server          who, ban, reports, accounts, reverse, announce and more"
    )
    ABOVE_SERVER = "For admins. TIME is like 10m, 2h or 7d; without it, for good."
    BELOW_SERVER = 'Quotation marks say where a name ends: ban "Lin 3D" 2h rude'
    DDZ_GRAB = (
        "grab (g)       be the landlord with your cards face up; scores are tripled\n"
        "no (n)         decline. If all do, the marked player takes the kitty"
    )
    DDZ_YIELD = (
        "keep (k)       stay the landlord, with the kitty\n"
        "yield          hand both to the next seat; you can then play no bombs"
    )
    DDZ_PLAY = (
        "55, 33344      play cards. T or 10 is the ten, S and X the small and big joker\n"
        "Tab, hint (h)  put the next legal play on the input line"
    )
    DDZ_PASS = "pass (p)       pass (不出)"
    DDZ_RULES = (
        "Two decks. The landlord (地主) plays the farmers; the first hand emptied wins.\n"
        "Low to high: 3 4 5 6 7 8 9 T J Q K A 2 S X (S and X are the jokers).\n"
        "  single 7   pair 77   triple 777   triple and pair 77733\n"
        "  run of pairs 778899 (to A)   run of triples 777888   plane 77788833JJ\n"
        "  bomb 7777 to 77777777, the longer the higher   joker bomb SSXX\n"
        "Beat a play with a higher one of its kind and size, or with a bomb.\n"
        "There are no straights, three with one, four with two or two-joker rocket.\n"
        "For those, play the one-deck game: join classic.\n"
        "Whoever draws the marked card is landlord, unless another grabs open (抢敞):\n"
        "cards face up, scores tripled. Or they yield (让庄), and lose their bombs.\n"
        "Each farmer wins or loses the stake, {stake}. A landlord who plays SSXX wins double\n"
        "and loses nothing."
    )
    CLASSIC_BID = (
        "1, 2, 3        bid, above any earlier bid. The highest bidder is landlord\n"
        "pass (p)       do not bid. If nobody does, the cards are dealt again"
    )
    CLASSIC_RULES = (
        "One deck. The landlord (地主) plays two farmers; the first hand emptied wins.\n"
        "Each bids 1, 2 or 3 once, or passes. The highest is landlord, with the kitty.\n"
        "Low to high: 3 4 5 6 7 8 9 T J Q K A 2 S X (S and X are the jokers).\n"
        "  single 7   pair 77   triple 777   with one 7773   with a pair 77733\n"
        "  straight 34567   run of pairs 778899   run of triples 777888 (all to A)\n"
        "  plane 77788834 or 7778883344   four and two 777734 or 77773344\n"
        "  bomb 7777   rocket SX, which beats everything\n"
        "Beat a play with a higher one of its kind and size, or with a bomb.\n"
        "Each farmer wins or loses the stake, {stake}, times the multiplier: the bid, doubled\n"
        "for each bomb or rocket, and for a spring (春天), in which the farmers play\n"
        "nothing or the landlord only the first lead."
    )
    BB_ROLL = "Enter, bp      roll the dice"
    BB_RULES = (
        "Cake               Set  Roll                                     Coins\n"
        "一秀 yixiu         {yixiu_set:>3}  one 4                                    {yixiu}\n"
        "二举 erju          {erju_set:>3}  two 4s                                   {erju}\n"
        "四进 sijin         {sijin_set:>3}  four of another face (4s beside it win)  {sijin}\n"
        "三红 sanhong       {sanhong_set:>3}  three 4s                                 {sanhong}\n"
        "对堂 duitang       {duitang_set:>3}  1 2 3 4 5 6                              {duitang}\n"
        "状元 zhuangyuan    {zhuangyuan_set:>3}  the best claim when the others are gone  "
        "{zhuangyuan}\n"
        "Claims, from the lowest: 四王 (four 4s), 五子 (five alike), 五王 (five 4s).\n"
        "The other dice break ties. Your latest claim counts, even if it is lower.\n"
        "状元插金花 (444411) takes 状元 for good, and both 对堂.\n"
        "六勃红 (six 4s or 1s) ends the game, with 状元 if unsettled and {six_red} coins.\n"
        "六勃黑 (six of another face) puts you out. A cake that has run out is gone."
    )
