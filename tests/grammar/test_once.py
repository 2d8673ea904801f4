import threading
from concurrent.futures import ThreadPoolExecutor

from grammar.once import built_once


def test_threads_that_ask_together_share_one_build():
    builds, together = [], threading.Barrier(8)

    @built_once
    def build(name):
        builds.append(name)
        threading.Event().wait(0.02)
        return object()

    def ask(_):
        together.wait()
        return build("parser")

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ask, range(8)))) == 1
    assert builds == ["parser"]
