from tests.terminal import Terminal

HOW = "How would you like to play?"


def test_a_newcomer_is_asked_how_to_play_once_and_meets_a_card_within_five_answers(evensong):
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.wait_for(HOW)
        assert b"\x1b" not in terminal.output
        for _ in range(4):
            terminal.answer()
        assert "Scene 1 of 2" in terminal.transcript
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.wait_for("Go on with")
        assert HOW not in terminal.words


def test_choosing_a_screen_reader_makes_plain_text_permanent(evensong):
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.answer("3")
        terminal.answer("leave")
        assert b"\x1b" not in terminal.output
    with Terminal.evensong(evensong, "play", "night") as terminal:
        terminal.answer()
        assert b"\x1b" not in terminal.output


def test_a_script_is_never_asked_how_to_play(evensong, home):
    assert HOW not in evensong(typed=["leave"]).stdout
    assert not (home / "config.toml").exists()


def test_a_person_who_quits_is_offered_a_moment_of_reflection(evensong):
    with Terminal.evensong(evensong, "play", "night", "--no-voice") as terminal:
        terminal.answer()
        terminal.answer("/quit")
        terminal.answer("I have been the dutiful one")
        assert terminal.wait_for_exit() == 0
    page = evensong.pages()[0].read_text("utf-8")
    assert "> [!reflection] " in page
    assert "> I have been the dutiful one\n" in page


def test_advice_names_the_command_that_the_player_used(evensong):
    done = evensong("resume", status=1, EVENSONG_COMMAND="python3 run.py")
    assert done.stderr.endswith("Start one with: python3 run.py play night\n")
