"""A designer's pictures under [icons]."""

import base64
import pickle
import shutil
import struct
import zlib

import pawdoku
import pytest
from helpers import GERMAN_FILE, PETS
from pawdoku import Puzzle, RuleError, Rules


def png(extra=b""):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixels = chunk(b"tEXt", b"note\0" + extra) + chunk(b"IDAT", zlib.compress(b"\0\xff\0\0"))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


# One lossless pixel.
WEBP = b"RIFF\x1a\0\0\0WEBPVP8L\r\0\0\0/\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0"
SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="top.ran = true">
<script>top.ran = true</script><circle cx="4" cy="4" r="4"/></svg>"""


def game(folder, **icons):
    """Pets, where each icon is a file's name and its bytes, or None for no file."""
    (folder / "art").mkdir(parents=True)
    for name, data in icons.values():
        if data is not None:
            (folder / name.replace("\\", "/")).write_bytes(data)
    lines = [f"{piece} = '{name}'" for piece, (name, _) in icons.items()]
    text = "\n".join([Rules.load("pets").source, "# Drawn in May.", "[icons]", *lines])
    (folder / "rules.toml").write_text(text, encoding="utf-8")
    return folder / "rules.toml"


@pytest.fixture
def drawn(tmp_path):
    return game(
        tmp_path / "mine",
        dog=("art/dog.png", png()),
        cat=("art\\Cat.SVG", SVG),
        human=("human.webp", WEBP),
    )


def test_pictures_are_embedded_and_change_no_id(drawn):
    rules = Rules.load(drawn)
    assert rules.to_dict()["icons"] == {
        name: f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        for name, kind, data in [
            ("human", "webp", WEBP),
            ("dog", "png", png()),
            ("cat", "svg+xml", SVG),
        ]
    }
    assert Puzzle(rules, PETS).id == Puzzle("pets", PETS).id
    for copy in (rules, pickle.loads(pickle.dumps(rules)), Rules.load(drawn, GERMAN_FILE)):
        assert copy == rules and copy.source == drawn.read_text(encoding="utf-8")


def test_a_pack_works_away_from_the_rule_file_and_runs_no_script(drawn, tmp_path, open_page):
    icons, shipped = Rules.load(drawn).to_dict()["icons"], tmp_path / "pack"
    made = pawdoku.pack(drawn, shipped, easy=1, medium=0, hard=0, seed=1)
    shutil.rmtree(drawn.parent)
    assert pawdoku.verify(shipped) and made["format"] == 3
    picture = Puzzle(Rules.from_dict(made["rules"]), made["levels"][0]["solution"]).to_svg()
    (shipped / "board.svg").write_text(picture, encoding="utf-8")
    for name in ("board.svg", "booklet.html", "play.html"):
        text = (shipped / name).read_text(encoding="utf-8")
        assert all(icon in text for icon in icons.values()) and "top.ran" not in text
        assert open_page(shipped / name).evaluate("window.ran") is None


def test_a_calibrated_rule_file_keeps_its_art_and_its_comments(drawn):
    from pawdoku.playtests.weights import rules_with

    rules = Rules.load(drawn)
    text = rules_with(rules, {}, {"seconds": 2.0, "exponent": 1.0}).source
    assert "# Drawn in May." in text and Rules(text).to_dict()["icons"] == rules.to_dict()["icons"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("art/dog.png", None, "there is no such file"),
        ("art/dog.png", png(b"a" * 256_000), "too large: a picture may have 256 KB"),
        ("art/dog.png", b"", "not a whole PNG, WebP or SVG picture"),
        ("art/dog.png", png()[:-20], "not a whole PNG"),
        ("art/dog.webp", WEBP[:-4], "not a whole PNG"),
        ("art/dog.jpg", b"\xff\xd8\xff\xe0", "not a whole PNG"),
        ("art/dog.svg", SVG[:-4], "line 2"),
        ("art/dog.svg", b"<svg/>", "only if it starts with <svg xmlns="),
        ("../dog.png", png(), "in the rule file's folder, or below it"),
        ("/dog.png", None, "in the rule file's folder, or below it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_picture_is_refused_by_name(tmp_path, name, data, cause):
    with pytest.raises(RuleError) as refusal:
        Rules.load(game(tmp_path / "mine", dog=(name, data)))
    assert f"rules.toml: icons.dog: {name}: " in str(refusal.value) and cause in str(refusal.value)


def test_all_pictures_together_have_a_limit_that_a_rule_file_can_hold(tmp_path):
    def three(folder, size):
        return game(
            tmp_path / folder,
            **{one: (f"{one}.png", png(b"a" * size)) for one in ("human", "dog", "cat")},
        )

    assert pawdoku.generate(three("full", 233_000), 1, seed=1).height == 1
    with pytest.raises(RuleError, match=r"cat\.png: too large: all pictures together may have 700"):
        Rules.load(three("over", 234_000))


def test_an_icon_holds_nothing_but_a_picture():
    keys = Rules.load("pets").to_dict()
    with pytest.raises(RuleError, match=r"icons\.dog: this picture is damaged"):
        Rules.from_dict(keys | {"icons": {"dog": 'data:image/png;base64,"><script>'}})
    assert Rules.from_dict(keys | {"icons": {"dog": "/etc/a.png"}}).to_dict()["icons"] == {
        "dog": "/etc/a.png"
    }


def test_art_takes_no_address_from_a_star_battle():
    icon = f"data:image/png;base64,{base64.b64encode(png()).decode()}"
    rules = Rules.from_dict(Rules.load("queens").to_dict() | {"icons": {"queen": icon}})
    assert Puzzle(rules, "AABBACBBCCDBCDDD").to_puzzlink().endswith("/4/4/1/b70998")
