import pytest

pytestmark = pytest.mark.slow

SETTINGS = '# Café\nrate = 200\nplain = true\nspoken = "scenes"\n'


def settings(evensong):
    return {each["name"]: each["value"] for each in evensong.json("config")}


def write(home, content):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    "content",
    [
        SETTINGS.encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        SETTINGS.encode("cp1252"),
        "\n\n" + SETTINGS.replace("\n", "\r\n"),
        '# Café\nRate = "200"\nPLAIN = "Yes"\nspoken = " Scenes"\n',
    ],
)
def test_settings_are_read_and_changed_however_they_were_saved(evensong, home, content):
    write(home, content)
    evensong("config", "rate", "210")
    assert settings(evensong).items() >= {"rate": 210, "plain": True, "spoken": "scenes"}.items()
    assert "# Café" in (home / "config.toml").read_text("utf-8")


def test_an_unknown_setting_gets_the_nearest_name_and_the_rest_hold(evensong, home):
    write(home, "jornal-dir = 'x'\nrate = 200\n")
    assert "The nearest is “journal_dir”" in evensong("config").stderr
    assert settings(evensong)["rate"] == 200
    assert "“volume”" in evensong("config", "volum", "3", status=1).stderr


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("rate", "9000", "from 80 to 400"), ("plain", "maybe", "on or off"), ("speech", "x", "auto")],
)
def test_a_wrong_value_is_refused_and_not_stored(evensong, home, name, value, cause):
    assert cause in evensong("config", name, value, status=1).stderr
    assert not (home / "config.toml").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("My settings\nrate = 200\n", "line 1"),
        ('journal_dir = "C:\\Users\\me"\n', "single quotes"),
        ("volume = 9\nrate =\u00a0200\n", "line 2 that TOML does not allow there: no-break space"),
        ("rate\u202f= 200\n", "narrow no-break space"),
        ("voice = “Amy”\n", "left double quotation mark"),
        ("evensong = 2\n", "newer Evensong"),
        pytest.param("rate = 0x" + "f" * 5000, "too large", id="huge"),
        ("rate = 100\nRate = 200\n", "twice"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_untouched(evensong, home, content, cause):
    write(home, content)
    message = evensong("config", "volume", "50", status=1).stderr
    assert "config.toml" in message
    assert cause in message
    assert (home / "config.toml").read_text("utf-8") == content


def test_journal_dir_moves_the_pages_alone_and_can_be_reset(evensong, home, tmp_path):
    evensong("config", "journal_dir", tmp_path / "vault/Evensong")
    evensong("play", "night", typed=[""])
    assert len(list((tmp_path / "vault/Evensong").glob("*.md"))) == 1
    assert evensong.pages() == []
    evensong("config", "journal_dir", "--reset")
    assert settings(evensong)["journal_dir"] == str(home / "journals")


def test_brief_mode_leaves_out_the_teaching(evensong):
    def styles():
        return {each.get("style") for each in evensong.messages("play", "night", typed=["", ""])}

    full = styles()
    evensong("config", "brief", "on")
    assert full - styles() == {"guide"}
