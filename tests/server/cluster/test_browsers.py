"""Login codes and the page, on several nodes."""

from teahouse_protocol import pb
from teahouse_server.storage import database
from tests.support.nodes import A_SYNC, Node, sent_to
from tests.support.real.wire import Wire, add_factory, get
from tests.support.world import deal, refused


def test_a_redirected_login_leaves_its_code_unused(nodes):
    a, b, _ = nodes
    player = deal(a)[0]
    code = {"code": player.ask(create_login_code={}).login_code.code}
    assert sent_to(b.connect(), login={"code": code}) == a.url
    assert a.connect().log_in(code=code).account.id == player.id
    with refused(pb.ERROR_CODE_BAD_LOGIN_CODE):
        b.connect().log_in(code=code)


def test_a_page_may_reach_every_node_even_one_that_joins_later(nodes, shared_url):
    a = nodes[0]
    a.wait(A_SYNC)
    before = get(add_factory(a), Host="a")[1]
    assert "'self' ws://a wss://a ws://b ws://c;" in before["Content-Security-Policy"]
    with database.for_server(shared_url) as engine:
        late = Node("d:81", shared_url, engine, a.clock)
        a.wait(A_SYNC)
        status, after, _ = get(a.factory, Host="a", If_None_Match=before["ETag"])
        assert (status, " ws://d:81;" in after["Content-Security-Policy"]) == (200, True)
        assert Wire(add_factory(late), Origin="http://a").messages()[0].HasField("greeting")
        assert Wire(late.factory, Origin="http://e").close_code() == pb.CLOSE_CODE_BAD_ORIGIN
        late.context.store.close()
