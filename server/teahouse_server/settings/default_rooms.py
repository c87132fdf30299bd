"""The rooms of a server whose settings list none."""

from teahouse_server.table.room import Room, Stakes

_BOBING_HALLS = (
    "鼓浪屿 日光岩 南普陀 五老峰 胡里山 白鹭洲 万石岩 筼筜湖 集美 同安 海沧 翔安 金门 泉州 漳州 台南"
)

DEFAULT_ROOMS = (
    Room("doudizhu-3", "doudizhu", 3, "斗地主 三人", bots=True),
    Room("doudizhu-4", "doudizhu", 4, "斗地主 四人", bots=True),
    Room("doudizhu-3-coins", "doudizhu", 3, "斗地主 三人金币场", stakes=Stakes.COINS),
    Room("doudizhu-4-coins", "doudizhu", 4, "斗地主 四人金币场", stakes=Stakes.COINS),
    Room("doudizhu-3-stake10", "doudizhu", 3, "斗地主 三人十分场", stake=10),
    *(
        Room(f"bobing-{number}", "bobing", 12, f"博饼 {hall}", bots=True, single_table=True)
        for number, hall in enumerate(_BOBING_HALLS.split(), 1)
    ),
    Room("classic", "classic", 3, "经典斗地主", bots=True),
    Room("classic-coins", "classic", 3, "经典斗地主 金币场", stakes=Stakes.COINS),
)
