"""The browser keeps Batch's table, summaries and labels, whatever becomes of the session."""

import csv
import io
import os
import random
import shlex
import signal
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose, download, settle, upload
from tests.browser.serving import serving
from tests.systems import ROWS, as_csv

# While the line is down, sockets close at once. Afterwards, unless it resumes, the session is new.
LINE = """
const Socket = WebSocket;
window.line = { isDown: false };
window.WebSocket = class extends Socket {
  constructor(url, protocols) {
    super(url, line.resumes ? protocols : protocols.slice(0, 2));
    line.socket = this;
    if (line.isDown) this.close();
  }
};
"""
FULL_DISK = """() => {
  window.put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
}"""
PARTS_HELD = """async () => {
  const request = (await summscopeBatch.open()).transaction("parts").objectStore("parts").count();
  return new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
}"""
# It notes each time that it writes a summary.
PLUGIN = """
import summ_core

def first_line(text):
    with open({log!r}, "a") as log:
        log.write(".")
    return text.split(". ")[0] + "."

summ_core.add_summarizer("first-line", first_line)
"""


def open_table(page, address, name="news.csv", rows=ROWS):
    page.goto(f"{address}/batch")
    use_table(page, name, rows)


def use_table(page, name, rows):
    upload(page, name, as_csv(rows))
    expect(page.get_by_text(f"{name}: {len(rows):,} rows")).to_be_visible()
    settle(page)
    expect(page.get_by_text("This browser keeps")).to_be_visible()


def press(page, number, verdict):
    """Labels the summary at that place in the list, and returns its words."""
    sentences = page.locator(".findings").nth(number).locator(".said")
    sentences.first.wait_for()
    summary = " ".join(map(str.strip, sentences.all_inner_texts()))
    page.get_by_role("group", name="Your label").nth(number).get_by_text(
        verdict, exact=True
    ).click()
    return summary


def labels_saved(page):
    """Each labelled summary of the download, with its label."""
    settle(page)
    file = download(page, page.locator(".st-key-download-summaries-csv button"))
    return {
        row[name.removesuffix(" label")]: label
        for row in csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))
        for name, label in row.items()
        if name.endswith(" label") and label
    }


def expect_labels(page, count):
    expect(page.get_by_text(f"summaries and {count} label")).to_be_visible()


def expect_connection(page, is_up):
    state = expect(page.get_by_test_id("stApp"))
    check = state.to_have_attribute if is_up else state.not_to_have_attribute
    check("data-test-connection-state", "CONNECTED")


def articles(count):
    """Fictional, and of about 800 words each."""
    draw = random.Random(0)
    who = ["The council", "A local firm", "The harbour board", "The school trust", "A charity"]
    does = ["repaired", "inspected", "reopened", "surveyed", "painted", "insured", "closed"]
    what = ["houses", "bridges", "classrooms", "boats", "shops", "gardens", "buses", "wells"]
    where = ["Oakhurst", "Marlow", "Lindenfeld", "Port Ansel", "Eastmere", "Karsby"]
    when = ["after the storm", "before the winter", "during the spring", "over the weekend"]
    for number in range(count):
        sentences = [
            f"{draw.choice(who)} {draw.choice(does)} {draw.randrange(12, 9000)} "
            f"{draw.choice(what)} in {draw.choice(where)} {draw.choice(when)}, and said that the "
            f"work had cost ${draw.randrange(1000, 900_000):,}."
            for _ in range(45)
        ]
        yield {"id": number, "text": " ".join(sentences)}


def test_labels_outlive_a_reload_and_a_lost_session(page, address):
    page.add_init_script(LINE)
    open_table(page, address)
    choose(page, "Column of references", "beta")
    expect(page.locator(".findings .said")).to_have_count(3)
    settle(page)
    labels = {press(page, 0, "Wrong"): "wrong"}
    page.reload()
    expect(page.get_by_text("labelled wrong")).to_be_visible()
    expect(page.locator(".findings .said")).to_have_count(3)
    settle(page)

    page.evaluate("() => { line.isDown = true; line.socket.close(); }")
    expect_connection(page, is_up=False)
    labels[press(page, 1, "Unsure")] = "unsure"
    expect_labels(page, 2)
    old = page.evaluate("() => { line.isDown = false; return summscopeBatch.batch; }")
    page.wait_for_function("old => summscopeBatch.batch !== old", arg=old)
    expect_labels(page, 2)
    page.get_by_text("Error rates", exact=True).click()
    expect(page.get_by_text("Rows in the sample")).to_be_visible()
    assert labels_saved(page) == labels


@pytest.mark.slow
def test_a_label_pressed_offline_reaches_the_same_session(page, address):
    page.add_init_script(LINE)
    open_table(page, address)
    page.evaluate("() => { line.isDown = line.resumes = true; line.socket.close(); }")
    expect_connection(page, is_up=False)
    labels = {press(page, 0, "Wrong"): "wrong"}
    old = page.evaluate("() => { line.isDown = false; return summscopeBatch.batch; }")
    page.wait_for_function("!summscopeBatch.unheard.size")
    assert labels_saved(page) == labels
    assert page.evaluate("summscopeBatch.batch") == old


@pytest.mark.slow
def test_ten_labels_of_a_full_table_outlive_a_reload_and_a_restart(page, tmp_path):
    pid, hold, log, plugin = (tmp_path / name for name in ("pid", "hold", "log", "plugin.py"))
    plugin.write_text(PLUGIN.format(log=str(log)))
    app = f"{shlex.quote(sys.executable)} -m summ_core app --plugin {plugin} --port $PORT"
    again = (
        f"while :; do {app} & echo $! > {pid}; wait; while [ -e {hold} ]; do sleep 0.2; done; done"
    )
    rows, sizes, long = list(articles(2000)), [], 900_000
    assert len(as_csv(rows)) > 9_000_000

    def listen(socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda frame: sizes.append(len(frame)))

    def expect_report(system):
        expect(
            page.locator("[class*=st-key-batch-heading]").filter(has_text=system).first
        ).to_be_visible(timeout=long)
        settle(page)

    page.on("websocket", listen)
    page.set_default_timeout(long)
    with serving(again) as address:
        page.goto(f"{address}/batch")
        upload(page, "news.csv", as_csv(rows))
        expect(page.get_by_text("news.csv: 2,000 rows")).to_be_visible()
        page.get_by_role("combobox", name="Models").press("Backspace")
        choose(page, "Models", "first-line")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Summarize them").click()
        expect_report("first-line")
        assert page.evaluate(PARTS_HELD) > 1  # the summaries too, with no further click
        sizes.clear()
        labels = {press(page, number, "Wrong"): "wrong" for number in range(5)}
        assert labels_saved(page) == labels
        assert sum(sizes) < 1_000_000

        labels[press(page, 5, "Correct")] = "correct"
        page.reload()
        expect(page.get_by_text("labelled correct")).to_be_visible()
        assert labels_saved(page) == labels

        hold.touch()
        os.kill(int(pid.read_text()), signal.SIGKILL)
        expect_connection(page, is_up=False)
        labels |= {press(page, number, "Unsure"): "unsure" for number in range(6, 10)}
        hold.unlink()
        expect(page.get_by_text("Scoring")).to_be_visible(timeout=long)
        expect_report("first-line")
        expect_labels(page, 10)
        assert labels_saved(page) == labels
        assert len(labels) == 10
    assert len(log.read_text()) == len(rows)


@pytest.mark.slow
def test_two_tabs_share_their_labels_and_keep_their_own_tables(page, address):
    open_table(page, address)
    other = page.context.new_page()
    other.goto(f"{address}/batch")
    expect(other.get_by_text("news.csv: 3 rows")).to_be_visible()
    labels = {press(page, 0, "Wrong"): "wrong", press(other, 1, "Unsure"): "unsure"}
    expect_labels(page, 2)
    assert labels_saved(page) == labels

    other.get_by_role("button", name="Close the file").click()
    expect(other.get_by_text("Until you upload")).to_be_visible()
    use_table(other, "more.csv", [x | {"summary": x["text"][:80]} for x in articles(2)])
    more = {press(other, 0, "Correct"): "correct"}
    for tab, name, expected in ((page, "news.csv", labels), (other, "more.csv", more)):
        tab.reload()
        expect(tab.get_by_text(f"{name}: ")).to_be_visible()
        assert labels_saved(tab) == expected

    page.get_by_role("button", name="Forget them…").click()
    expect(page.get_by_text("Your labels go too, 3 in all")).to_be_visible()
    expect(page.get_by_text("would lack 1 of them")).to_be_visible()
    page.get_by_role("button", name="Keep them").click()
    assert labels_saved(page) == labels
    page.get_by_role("button", name="Forget them…").click()
    page.get_by_role("button", name="Forget everything").click()
    for tab in (page, other):
        expect(tab.get_by_text("Until you upload")).to_be_visible()
    other.reload()
    expect(other.get_by_text("Until you upload")).to_be_visible()
    assert other.evaluate(PARTS_HELD) == 0
    use_table(other, "news.csv", ROWS)
    assert labels_saved(other) == {}


@pytest.mark.slow
def test_a_failed_save_is_reported_and_made_up_for(page, address):
    page.goto(f"{address}/batch")
    expect(page.get_by_text("This browser keeps")).to_be_visible()
    page.evaluate(FULL_DISK)
    upload(page, "news.csv", as_csv(ROWS))
    expect(page.get_by_text("could not save your table: it has no room left")).to_be_visible()
    settle(page)
    labels = {press(page, 0, "Wrong"): "wrong"}
    expect(page.get_by_text("labelled wrong, but not saved")).to_be_visible()
    assert labels_saved(page) == labels

    page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    page.get_by_text("Error rates", exact=True).click()
    expect_labels(page, 1)
    other = page.context.new_page()
    other.goto(f"{address}/batch")
    expect(other.get_by_text("labelled wrong", exact=True)).to_be_visible()


@pytest.mark.slow
def test_the_page_works_in_a_browser_that_allows_no_storage(page, address):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError'); };")
    page.goto(f"{address}/batch")
    expect(page.get_by_text("it refuses storage")).to_be_visible()
    labels = {press(page, 0, "Wrong"): "wrong"}
    assert labels_saved(page) == labels


@pytest.mark.slow
def test_a_damaged_table_costs_no_label(page, address):
    open_table(page, address)
    labels = {press(page, 0, "Wrong"): "wrong"}
    settle(page)
    page.evaluate(
        """() => summscopeBatch.attempt("damage", ["parts", "labels"], (parts, labels) => {
          parts.put({ not: "text" }, [summscopeBatch.table, summscopeBatch.table]);
          labels.put(7, "seven");
        })"""
    )
    page.reload()
    expect(page.get_by_text("cannot be opened: it is damaged")).to_be_visible()
    expect(page.get_by_text("1 of this browser's labels cannot be read")).to_be_visible()
    use_table(page, "news.csv", ROWS)
    page.reload()
    expect(page.get_by_text("news.csv: 3 rows")).to_be_visible()
    assert labels_saved(page) == labels
