"""The warm-up well, and a brawl as its players see it."""

from tests.support.terminal import DROP, ENTER, ESCAPE
from tests.support.typist import top_out, wait_for_play


def test_the_warm_up_is_one_key_from_the_room_never_ends_and_gives_way_to_a_round(join):
    ada, bob = join("ada"), join("bob")
    ada.wait_for("U warm up", "bob")
    ada.send("u")
    wait_for_play(ada)
    for _ in range(40):
        ada.send(DROP)
        ada.wait(0.1)
    game = ada.shell.stack[-1].game
    assert (game.track.stats.pieces, game.well.ended) == (40, None)
    ada.send(ENTER)
    ada.wait_for("warm-up", "Waiting for bob")
    bob.send(ENTER)
    ada.wait_for("warm-up", gone=True)
    wait_for_play(ada, 1)
    assert ada.session.round.playing
    assert not ada.profile.replays.exists()


def test_whoever_is_knocked_out_warms_up_and_finds_the_result_underneath(join):
    ada, bob, cyd = (join(name) for name in ("ada", "bob", "cyd"))
    for each in (ada, bob, cyd):
        each.wait_for("cyd")
        each.send(ENTER)
    wait_for_play(cyd, 2)
    top_out(cyd, "KO")
    cyd.wait_for("U warm up")
    cyd.send("u")
    cyd.wait_for("warm-up", "A round is being")
    top_out(bob, "YOU LOSE")
    cyd.wait_for("warm-up", "Enter ready")
    cyd.wait(2)
    cyd.send(ESCAPE)
    cyd.wait_for("YOU LOSE", "play again")


def test_a_brawl_shows_its_time_left_and_its_knock_outs(join):
    ada = join("ada", "--ready", "--rules", "brawl,brawl_seconds=30")
    ada.wait_for("Room main")
    bob = join("bob", "--ready")
    bob.wait_for("0:30 to go", "0 KO")
    wait_for_play(bob, 1)
    top_out(bob, "KO'D")
    ada.wait_for("1st 1 KO", "2nd\n", "0 KO\n", "0:10 to go")
    ada.wait_for("YOU WIN", "play again")
    bob.wait_for("YOU LOSE", "play again")
    bob.send("r")
    bob.wait_for("0:30 / 0:30", "2nd 0 KO", "1 KO\n")
