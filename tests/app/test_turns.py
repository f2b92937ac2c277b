import time
from threading import Thread

from app.turns import Turns


def test_a_visitor_with_many_tabs_does_not_keep_another_waiting():
    turns, served = Turns(2), []

    def work(address):
        turns.take(address)
        served.append(address)

    def until(holds):
        while not holds():
            time.sleep(0.001)

    for number, address in enumerate(["busy"] * 4 + ["other"], start=1):
        Thread(target=work, args=[address], daemon=True).start()
        until(lambda number=number: len(served) + len(turns._waiting) == number)
    for count in (3, 4, 5):
        turns.give_back("busy")
        until(lambda count=count: len(served) == count)
    assert served == ["busy", "busy", "other", "busy", "busy"]
