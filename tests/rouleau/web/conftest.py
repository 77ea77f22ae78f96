import pytest

from rouleau.application.store import Store
from rouleau.links import join_link
from tests.rouleau.web.pages import Reader
from tests.rouleau.web.scenes import CASTS
from tests.support.browser import open_browser
from tests.support.game import Game, demo_game
from tests.support.server import FOURTH_SYSTEM, PATIENCE, Server


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A real server. Tests set the scene through `site.store`, from this other process."""
    database = str(tmp_path_factory.mktemp("web") / "rouleau.db")
    with Store(database) as store, Server(database, prelude=FOURTH_SYSTEM) as server:
        server.store = store
        yield server
        assert not (faults := [one for one in server.log.split("\n") if "Traceback" in one]), (
            faults[0][-900:]
        )


@pytest.fixture
def new_game(site, knuckles):
    """A campaign in English, with the PC Mei and the NPC Bandit."""

    def make(system="qin", store=site.store, **settings):
        game = Game(system, **{"language": "en", "store": store} | settings)
        for who in ({"name": "Mei"}, {"name": "Bandit", "kind": "npc"}):
            game.play({"type": "character.create"} | CASTS[system] | who)
        return game

    return make


@pytest.fixture
def demo(site):
    return lambda system: demo_game(system, store=site.store)


@pytest.fixture
def reader(site):
    """Signs a member in over plain HTTP."""
    clients = []

    def sign_in(participant):
        clients.append(site.client())
        return Reader(clients[-1], participant)

    yield sign_in
    for client in clients:
        client.close()


# For a module only: while it runs, Playwright keeps an event loop going in this thread.
@pytest.fixture(scope="module")
def browser():
    with open_browser() as chromium:
        yield chromium


@pytest.fixture
def visit(site, browser):
    """Opens a chair's link, or the home page, in a browser of its own unless one is given."""
    contexts, faults = [], []

    def note(message):
        # Tests cut connections and provoke refusals on purpose.
        on_purpose = ("Failed to load resource", "htmx:afterRequest", "htmx:send")
        if message.type == "error" and not message.text.startswith(on_purpose):
            faults.append(message.text)

    def open_page(participant=None, context=None, server=site, **options):
        if context is None:
            usual = {"viewport": {"width": 1400, "height": 1000}, "reduced_motion": "reduce"}
            context = browser.new_context(**usual | {"locale": "en-GB"} | options)
            context.set_default_timeout(PATIENCE * 1000 / 3)
            context.on("console", note)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on(
                "request",
                lambda sent: sent.url.startswith(server.url) or faults.append(f"asked {sent.url}"),
            )
            contexts.append(context)
        page = context.new_page()
        page.goto(
            join_link(server.url, participant.id, participant.token) if participant else server.url
        )
        if participant:
            page.wait_for_url("**/c/*/*")
        return page

    yield open_page
    for context in contexts:
        context.close()
    # A script that throws, a breach of the content security policy, or a call to another site.
    assert faults == []
