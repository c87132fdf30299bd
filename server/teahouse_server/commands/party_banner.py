"""What `teahouse-server party` prints: the guests' link and the organiser's, in Chinese and English."""

from ipaddress import ip_address
from typing import NamedTuple, TextIO
from urllib.parse import quote, urljoin, urlsplit

from teahouse_server.commands.banner import can_encode
from teahouse_server.commands.party_start import LINK_HOURS, Prepared
from teahouse_server.net.client_address import is_loopback
from teahouse_server.net.page import STAFF_PAGE
from teahouse_server.net.urls import candidate_addresses, own_host, page_url, reachable_host, websocket_url
from teahouse_server.settings.schema import Listener


class Address(NamedTuple):
    """Where a party's server listens."""

    listener: Listener
    port: int
    advertise: str

    def pages(self) -> list[str]:
        """Where other devices can open the page, best first."""
        advertised = [urljoin("http" + self.advertise.removeprefix("ws"), ".")] if self.advertise else []
        if self.listener.certificate:  # which is good only for a name
            return advertised
        hosts = [each.host for each in candidate_addresses(self.listener)] or [reachable_host(self.listener)]
        return advertised + [page_url(self.listener, self.port, host) for host in hosts]

    def own_page(self) -> str:
        """By loopback if it can be, since only such a caller is told the machine's addresses."""
        if self.listener.certificate:
            return self.pages()[0]
        return page_url(self.listener, self.port, own_host(self.listener))


def organisers_link(address: Address, party: Prepared) -> str:
    return f"{address.own_page()}{STAFF_PAGE}#/login/{party.login_code}/organise"


def print_invitation(
    address: Address, party: Prepared, database: str, out: TextIO, *, already_running: bool, with_link: bool
) -> None:
    """A pipe gets one write, since its reader may leave after the first line, and no QR code."""
    chosen, pages = party.setup.page_url, address.pages()
    outdated = bool(chosen) and not _leads_here(chosen, pages)
    page = chosen if chosen and not outdated else pages[0]
    door = f"/code/{quote(party.setup.door_code, safe='')}" if party.setup.door_code else ""
    link = f"{page}#/party{door}"

    def both(chinese: str, english: str) -> list[str]:
        return [chinese, english] if can_encode(chinese, out.encoding) else [english]

    above = [f"Teahouse is listening on {websocket_url(address.listener, address.port)}", ""]
    if already_running:
        above += both(
            "活动已在另一个窗口里运行，全部记录保存在：",
            "The party is already running in another window. Everything is saved in:",
        )
    elif party.is_new:
        above += both("博饼活动已建好，全部记录保存在：", "A new party is ready. Everything is saved in:")
    else:
        above += both(
            "继续原来的活动，全部记录保存在：", "The same party carries on. Everything is saved in:"
        )
    above += [f"  {database}", ""]
    if outdated:
        above += both(
            f"注意：之前选的地址 {chosen} 已不是本机的地址。请在主持页面重新选择，并重印桌牌。",
            f"The address that you chose, {chosen}, is no longer this machine's."
            " Choose another on the organiser's page, and print the tables' cards again.",
        )
    if is_loopback(urlsplit(page).hostname or ""):
        above += both(
            "注意：现在只有本机能打开。要让手机加入，请加上 --host 0.0.0.0 重新运行。",
            "Only this machine can connect. To let phones in, run it again with --host 0.0.0.0",
        )
    above += both(
        "来宾：连上同一个 Wi-Fi，扫码或打开这个链接（用微信扫码时，请选「在浏览器打开」）：",
        'Guests: join the same Wi-Fi, and scan or open this link (in WeChat, choose "Open in Browser"):',
    )
    above.append(f"  {link}")
    below = [""]
    if with_link:
        below += both(
            f"主持人：打开这个链接。它只能用一次，{LINK_HOURS} 小时内有效，请勿转发：",
            f"Organiser: open this link. It works once, within {LINK_HOURS} hours. Keep it to yourself:",
        )
        below.append(f"  {organisers_link(address, party)}")
    else:
        below += both(
            "主持人：页面正在浏览器里打开。输出可能被记录，所以不显示链接；需要的话请加上 --no-browser。",
            "Organiser: your page is opening in the browser. This output may be recorded,"
            " so its link is left out; --no-browser prints it.",
        )
    below.append("")
    below += both(
        "活动期间请勿关闭运行服务器的窗口。再运行一次本命令，可得到新的主持人链接。",
        "Keep the server's window open during the party. Run this command again for a new organiser's link.",
    )
    if out.isatty():
        from teahouse_server.commands.qr_code import print_qr_code  # slow to import, and often unused

        print("\n".join(above), file=out)
        print_qr_code(link, out)
        above = []
    print("\n".join(above + below) + "\n", end="", file=out, flush=True)


def _leads_here(chosen: str, pages: list[str]) -> bool:
    """A name is taken on trust: it may be a proxy's."""
    try:
        parts = urlsplit(chosen)
    except ValueError:
        return False
    try:
        ip_address(parts.hostname or "")
    except ValueError:
        return True
    return parts[:2] in [urlsplit(page)[:2] for page in pages]
