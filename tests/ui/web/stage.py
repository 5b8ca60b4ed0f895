"""The real web server in a thread, in front of windows whose screens a test sets by hand."""

import queue
from contextlib import contextmanager
from threading import Thread

import trio

from p2puno.node.screens import HomeScreen, Screen, Settings
from p2puno.ui.web import serve_guests, serve_owner


def screen(place, *, guest_of=None, chat=(), notice=None, **settings):
    return Screen(place, Settings(**{"name": "Ola", **settings}), guest_of, chat, notice)


class StagedWindow:
    def __init__(self, first):
        self.screen = first
        self.closed = False
        self.arrivals = 0
        self.commands = queue.Queue()
        self._changed = trio.Event()

    def show(self, new):
        self.screen = new
        self._changed.set()
        self._changed = trio.Event()

    async def next_screen(self, seen):
        await trio.lowlevel.checkpoint()
        while self.screen is seen:
            await self._changed.wait()
        return self.screen

    def send(self, command):
        self.commands.put(command)

    def arrive(self):
        self.arrivals += 1

    def sent(self):
        return self.commands.get(timeout=20)


class StagedGuests:
    bind = "127.0.0.1"
    port = 0
    make_link = None

    def __init__(self):
        self.windows = {}
        self.find = self.windows.get

    def hosts(self):
        return [self.bind]


class StagedApp:
    def __init__(self):
        self.owner = StagedWindow(screen(HomeScreen((), ())))
        self.guests = StagedGuests()
        self.transcripts = {}

    def transcript(self, id):
        return self.transcripts.get(id)


class Stage:
    def __init__(self, app, url, token):
        self.app, self.url, self._token = app, url, token

    def show(self, new, window=None):
        trio.from_thread.run_sync((window or self.app.owner).show, new, trio_token=self._token)

    def sent(self):
        return self.app.owner.sent()

    def lend(self, token, first):
        """The guest's window and URL."""
        window = self.app.guests.windows[token] = StagedWindow(first)
        return window, trio.from_thread.run(self.app.guests.make_link, token, trio_token=self._token)


@contextmanager
def staged():
    app, started = StagedApp(), queue.Queue()

    async def run():
        async with trio.open_nursery() as nursery:
            await nursery.start(serve_guests, app.guests)
            url = await nursery.start(serve_owner, app)
            started.put((url, trio.lowlevel.current_trio_token(), nursery.cancel_scope))

    thread = Thread(target=trio.run, args=(run,), daemon=True)
    thread.start()
    url, token, scope = started.get(timeout=20)
    try:
        yield Stage(app, url, token)
    finally:
        trio.from_thread.run_sync(scope.cancel, trio_token=token)
        thread.join(20)
        assert not thread.is_alive(), "the server did not stop"
