"""Names, passwords, and the one-time link that moves an account."""

PASSWORD = "correct horse"
NOTE_THE_NAME_FIELD = """new MutationObserver(() => {
  if (document.querySelector("input[name=name]")) window.welcomed = true;
}).observe(document, { childList: true, subtree: true })"""
ENTER_IS_PREVENTED = """(input, init) => !input.dispatchEvent(
  new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true, ...init }))"""


def submit(guest, **fields):
    for name, text in fields.items():
        guest.page.locator(f"input[name={name}]").fill(text)
    guest.page.locator("button[type=submit]").tap()


def follow(guest, text):
    guest.page.get_by_role("link", name=text).tap()


def is_in_lobby_as(guest, name):
    guest.page.locator(".own-account", has_text=name).wait_for()


def one_time_route(guest):
    guest.open("#/move")
    return "#" + guest.page.locator("input[readonly]").input_value().partition("#")[2]


def test_an_account_and_a_language_are_remembered_with_no_flash_of_the_welcome(server, phone):
    guest = phone(server).open()
    guest.tap("English")
    guest.sees("What shall we call you?")
    submit(guest, name="Ada")
    is_in_lobby_as(guest, "Ada")
    guest.context.add_init_script(NOTE_THE_NAME_FIELD)
    guest.page.reload()
    guest.sees("Play with bots")
    assert guest.page.evaluate("window.welcomed") is None


def test_a_name_that_is_taken_or_holds_markup_is_explained(server, phone):
    phone(server).enter("阿明")
    guest = phone(server).open()
    submit(guest, name="阿明")
    guest.sees("这个名字有人用了")
    guest.sees("换浏览器或设备")
    submit(guest, name="a<img src=x>")
    guest.sees("名字里不能有 <")
    submit(guest, name="")
    guest.sees("和机器人玩")


def test_the_enter_that_confirms_chinese_input_does_not_submit(server, phone):
    field = phone(server).open().page.locator("input[name=name]")
    keys = [{"isComposing": True}, {"keyCode": 229}, {"keyCode": 13}]
    assert [field.evaluate(ENTER_IS_PREVENTED, key) for key in keys] == [True, True, False]


def test_register_change_the_password_log_out_and_log_in_on_the_way_to_a_room(server, phone):
    guest = phone(server).enter("阿明", "#/account")
    guest.tap("退出登录")
    guest.sees("找不回来")
    guest.tap("先去注册")
    submit(guest, username="明哥", new="short")
    guest.sees("密码要有 8")
    submit(guest, new="first password")
    follow(guest, "修改密码")
    submit(guest, current="first password", new=PASSWORD)
    guest.tap("退出登录")
    guest.sees("客官怎么称呼")

    guest.open("#/room/bobing-1")
    follow(guest, "登录")
    submit(guest, username="明哥", current="first password")
    guest.sees("名字或密码不对")
    submit(guest, current=PASSWORD)
    guest.page.locator(".seat-list", has_text="明哥").wait_for()


def test_a_wrong_password_leaves_a_guest_their_account(server, phone):
    guest = phone(server).enter("阿明")
    guest.open("#/login").sees("找不回来")
    submit(guest, username="nobody", current=PASSWORD)
    guest.sees("名字或密码不对")
    guest.tap("返回")
    is_in_lobby_as(guest, "阿明")


def test_a_one_time_link_moves_an_account_once(server, phone):
    old = phone(server).enter("阿明")
    route = one_time_route(old)
    new = phone(server).open(route + "/room/bobing-1")
    new.tap("在这里登录")
    new.page.locator(".seat-list", has_text="阿明").wait_for()
    new.page.wait_for_url(new.url + "#/")
    old.sees("已在别处打开")

    late = phone(server).open(route)
    late.tap("在这里登录")
    late.sees("这个链接已用过或已过期")
    late.tap("知道了")
    late.sees("客官怎么称呼")
    assert late.page.url == late.url + "#/"


def test_a_one_time_link_asks_before_it_displaces_a_guest(server, phone):
    route = one_time_route(phone(server).enter("阿明"))
    other = phone(server).enter("阿芳").open(route)
    other.tap("保留现在的账号")
    is_in_lobby_as(other, "阿芳")
    other.open(route).tap("换成链接里的账号")
    is_in_lobby_as(other, "阿明")
    assert other.page.url == other.url + "#/"
