import time
from threading import Thread

import pytest

from app.computing.cpu_queue import Ticket, Turns


def until(holds):
    while not holds():
        time.sleep(0.001)


def give_up():
    raise TimeoutError


def test_a_visitor_with_many_tabs_does_not_keep_another_waiting():
    turns, served = Turns(2), []

    def work(ticket):
        turns.take(ticket)
        served.append(ticket)

    for number, address in enumerate(["busy"] * 4 + ["other"], start=1):
        Thread(target=work, args=[Ticket(address)], daemon=True).start()
        until(lambda number=number: len(served) + len(turns._waiting) == number)
    for count, ending in ((3, 0), (4, 1), (5, 3)):
        turns.give_back(served[ending])
        until(lambda count=count: len(served) == count)
    assert [ticket.address for ticket in served] == ["busy", "busy", "other", "busy", "busy"]


def test_a_visitor_who_leaves_the_queue_holds_no_place_in_it():
    turns, first = Turns(1), Ticket("first")
    turns.take(first)
    with pytest.raises(TimeoutError):
        turns.take(Ticket("gone"), give_up)
    turns.give_back(first)
    turns.take(Ticket("next"), give_up)


def test_work_whose_visitor_has_left_holds_no_turn_but_cannot_pile_up():
    turns = Turns(1)
    for _ in range(2):
        turns.take(Ticket("gone", lambda: False), give_up)
    with pytest.raises(TimeoutError):
        turns.take(Ticket("next"), give_up)
