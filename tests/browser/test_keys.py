"""Every key arrives once and in order, whatever an input method does."""

import re

import pytest

from tests.support.browser import Tab

INPUT_METHOD = 229
# What browsers that cannot be run here tell a page, in one task so that no timer comes between.
EVENTS = """
window.field = document.activeElement;
window.tell = (Kind, type, more) =>
  field.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true, ...more }));
window.key = (key, keyCode, isComposing = false) => {
  for (const type of ["keydown", "keyup"]) tell(KeyboardEvent, type, { key, keyCode, isComposing });
};
window.edit = (inputType, drop, data) => {
  if (!tell(InputEvent, "beforeinput", { inputType, data })) return;
  field.value = field.value.slice(0, field.value.length - drop) + (data ?? "");
  tell(InputEvent, "input", { inputType, data });
};
window.start = () => tell(CompositionEvent, "compositionstart");
window.end = (data) => tell(CompositionEvent, "compositionend", { data });
window.compose = (data) => { start(); edit("insertCompositionText", 0, data); };
"""
COPY = """addEventListener("copy", (event) => {
  event.clipboardData.setData("text/plain", "-pasted-");
  event.preventDefault();
  event.stopPropagation();
}, { capture: true, once: true })"""
HELD = """twinwell.python.runPython(`
import gc, twinwell_engine
any(isinstance(it, twinwell_engine.Well) and it.held for it in gc.get_objects())
`)"""
FORGETFUL = "IDBObjectStore.prototype.put = BroadcastChannel.prototype.postMessage = () => {}"
STORIES = {
    "Enter ends a syllable": (
        "compose('한'); end('한'); compose('글'); key('Enter', 229, true); end('글')",
        "한글",
    ),
    "a mark ends a syllable": ("compose('네'); end('네'); edit('insertText', 0, '!')", "네!"),
    "Backspace follows at once": (
        "compose('가나'); end('가나'); key('Backspace', 8); edit('insertText', 0, '다')",
        "가다",
    ),
    "Enter only chooses, after the end": (
        "compose('にほ'); edit('deleteCompositionText', 2);"
        "edit('insertFromComposition', 0, '日本'); end('日本');"
        "key('Enter', 229); edit('insertText', 0, '語')",
        "日本語",
    ),
    "a syllable is replaced as it grows": (
        "edit('insertText', 0, 'ㅁ'); edit('insertReplacementText', 1, '무');"
        "edit('insertReplacementText', 1, '문')",
        "문",
    ),
    "Backspace is only an edit": (
        "edit('insertText', 0, 'hi😀'); key('Unidentified', 229); edit('deleteContentBackward', 2)",
        "hi",
    ),
    "it is cancelled": (
        "compose('x'); edit('insertCompositionText', 1, ''); end(''); edit('insertText', 0, 'y')",
        "y",
    ),
    "Shift is pressed on the way": (
        "compose('ㄱ'); key('Shift', 16, true); edit('insertCompositionText', 1, '걔'); end('걔')",
        "걔",
    ),
}


@pytest.fixture(scope="module")
def chatting(browser, server):
    with Tab(browser, f"{server.page}/talk?name=kim#password=open%20sesame") as tab:
        tab.wait_for("★ kim")
        tab.send("Tab")
        tab.wait_for("Esc close")
        tab.run(EVENTS)
        yield tab
        assert tab.errors == []


@pytest.fixture
def chat(chatting):
    chatting.send(*["Backspace"] * 12)
    wait_for_field(chatting, "")
    return chatting


def wait_for_field(tab, text):
    tab.wait_until(lambda: re.search(f"> {text} *(│|$)", tab.text, re.MULTILINE), repr(text))


def compose(tab, text):
    tab.call("Input.imeSetComposition", text=text, selectionStart=1, selectionEnd=1)


@pytest.mark.parametrize("story", STORIES)
def test_text_is_whole_before_the_next_key_whichever_events_bring_it(chat, story):
    script, line = STORIES[story]
    shown = chat.run(f"{script}; twinwell.screen()")
    assert re.search(f"> {line} *(│|$)", shown, re.MULTILINE), shown
    chat.send(".")  # after any timer that would send it again
    wait_for_field(chat, rf"{line}\.")


@pytest.mark.parametrize(("line", "taken"), [("안녕", True), ("감사", False)])
def test_the_enter_that_ends_a_syllable_sends_the_whole_line(chat, line, taken):
    compose(chat, line[0])
    chat.call("Input.insertText", text=line[0])
    compose(chat, line[1])
    if taken:
        code = {"code": "Enter", "windowsVirtualKeyCode": INPUT_METHOD}
        chat.call("Input.dispatchKeyEvent", type="rawKeyDown", key="Process", **code)
        chat.ask("Input.insertText", text=line[1])
    chat.send("Enter", "k")
    chat.wait_for(f"kim: {line}")
    wait_for_field(chat, "k")
    assert not chat.run("document.querySelector('.composition-view.active')")


def test_a_real_paste_arrives_once_between_the_keys_round_it(chat):
    chat.run(COPY)
    for command, typed in (("copy", "a"), ("paste", "b")):
        chat.call("Input.dispatchKeyEvent", type="rawKeyDown", commands=[command])
        chat.send(typed)
    wait_for_field(chat, "a-pasted-b")


def test_with_ctrl_bound_ctrl_c_is_a_move_in_play_and_nothing_elsewhere(browser, server):
    link = f"{server.page}/chords?name=cy#password=open%20sesame"
    with Tab(browser, link, script=FORGETFUL, size=(1100, 1000)) as tab:
        tab.wait_for("★ cy")
        tab.send("s")
        tab.send(*["ArrowDown"] * 4, "Enter")
        tab.wait_for("Key preset")
        text = tab.text
        tab.send(
            *["ArrowDown"] * text.count("\n", text.index("Key preset"), text.index("Half turn"))
        )
        tab.send("Enter", "Control")
        tab.wait_for("Ctrl")
        tab.send("Escape", "Escape")
        tab.wait_for("★ cy")
        tab.down("Control")
        tab.send(*"czc")
        tab.up("Control")
        assert tab.errors == []
        tab.send("u")
        tab.wait_for("NEXT")
        tab.down("Control")
        tab.wait_until(lambda: tab.send("c") or tab.run(HELD), "a piece to be held")
        assert tab.errors == []
