"""Rules in words, and translations. `golden/sentences.json` pins each step's and hint's sentence."""

import json
import re
from functools import cache

import pawdoku
import pytest
from helpers import FAULTS, GERMAN_FILE, PETS, SAMPLES, make_rules
from oracle import Oracle
from pawdoku import InputError, Puzzle, Rules
from told import untruths, untruths_in

GERMAN = json.loads((GERMAN_FILE).read_text(encoding="utf-8"))
ENGLISH = Rules.load("pets").messages
# Words that both languages have.
SHARED = {
    "es",
    "in",
    "mine",
    "so",
    "also",
    "wolf",
    "monster",
    "monsters",
    "sudoku",
    "an",
    "um",
    "block",
    "blocks",
}


def words(text):
    return set(re.findall(r"[a-zäöüß]{2,}", re.sub(r"\{\w+|:\w+", "", text.lower())))


def translated(**messages):
    return {"format": 1, "language": "xx", "messages": messages}


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        (("B", "AC", "king", "at_most", 0), "No B has an A or a C in the eight cells around it."),
        (
            ("B", "C", "knight", "at_least", 1),
            "Each B has at least 1 C a knight's move away. One C may count for several Bs.",
        ),
        (("B", "C", "diagonal", "at_most", 1), "Each B has at most 1 C diagonally next to it."),
        (
            ("B", "C", "knight", "exactly", 2),
            "Each B has exactly 2 Cs a knight's move away. One C may count for several Bs.",
        ),
        (
            ("B", "C", [[-1, 2], [1, 0]], "at_most", 0),
            "No B has a C in these cells: 1 up and 2 right; 1 down.",
        ),
        (
            ("B", "C", "up", "at_most", 0),
            "No B has a C anywhere above it. (Sight runs to the edge, and nothing blocks it.)",
        ),
    ],
)
def test_a_rule_without_a_text_gets_a_sentence(rule, sentence):
    rules = make_rules(entities="AB", clues="C", rules=[rule])
    assert rules.sentences[1] == Rules.from_dict(rules.to_dict()).sentences[1] == sentence


@pytest.mark.parametrize(
    ("name", "given", "plural"),
    [
        ("gift", "", "gifts"),
        ("fox", "", "foxes"),
        ("fairy", "", "fairies"),
        ("toy", "", "toys"),
        ("goose", "geese", "geese"),
    ],
)
def test_plurals(name, given, plural):
    data = make_rules(clues="P", rules=[("P", "A", "king", "at_most", 2)]).to_dict()
    data = json.loads(
        json.dumps(data).replace('"A":', f'"{name}":').replace('["A"]', f'["{name}"]')
    )
    rules = Rules.from_dict(data | {"plurals": {name: given} if given else {}})
    assert f"at most 2 {plural} in" in Rules.from_dict(rules.to_dict()).sentences[1]


def test_sharing_is_mentioned_only_where_it_is_possible():
    assert Rules.load("pets").sentences[2].endswith("One human may count for several dogs.")
    need = ("A", "B", "orthogonal", "at_least", 1)
    for rules in (
        [need, ("B", "A", "orthogonal", "at_most", 1)],
        [("A", "B", "left", "at_least", 1)],
    ):
        assert "several" not in " ".join(make_rules(entities="AB", rules=rules).sentences)


@pytest.mark.parametrize("name", Rules.built_in())
def test_no_english_is_left_in_a_translation(name, caplog):
    rules, english = Rules.load(name, GERMAN_FILE), Rules.load(name).messages
    bare = rules.to_dict()
    bare["rules"] = [
        {key: value for key, value in rule.items() if key != "text"} for rule in bare["rules"]
    ]
    said = [*rules.sentences, *Rules.load(Rules.from_dict(bare), GERMAN).sentences]
    for text in pawdoku.generate(name, 10, tier="hard", seed=1)["puzzle"]:
        said += [step.text for step in Puzzle(rules, text).steps()]
    names = [piece["name"] for piece in english["pieces"].values()]
    vocabulary = words(" ".join([*english["messages"].values(), *english["texts"], *names]))
    assert words(" ".join(said)) & vocabulary <= SHARED
    assert not caplog.text


def test_the_command_line_prints_a_catalogue_and_takes_one(cli, tmp_path):
    assert json.loads(cli("rules", "messages", "pets").stdout) == ENGLISH
    shown = cli("explain", "pets", PETS, "--messages", GERMAN_FILE).stdout
    assert "Haustiere" in shown and "H Mensch" in shown


def test_what_a_translation_lacks_is_named_and_stays_english(caplog):
    plural = "{entities|*12,*13,*14=many|*2,*3,*4=few|*=other} \\{{Entities:or}\\}"
    rules = Rules.load("pets", translated(**{"rule.units": plural}))
    assert rules.sentences[0] == "few {Human or dog} All other cells stay empty."
    assert "stay in English: cell, unit.box" in caplog.text


@pytest.mark.parametrize(
    ("catalogue", "message"),
    [
        (translated(fsh="x"), 'messages.fsh: unknown message; did you mean "fish"'),
        (translated(fish="{entty}"), 'unknown slot {entty}; did you mean "entity"'),
        (translated(fish="{entity:dative}"), 'unknown form "dative"'),
        (translated(fish="{entity"), "{entity is not closed"),
        (translated(fish="{entity|a=b}"), "last choice"),
        (translated(fish="{entity|*=" * 20), "at most 8 deep"),
        (translated(fish=1), "messages.fish: expected text"),
        (translated() | {"pieces": {"cat": "Katze"}}, "pieces.cat: expected an object"),
        (translated() | {"pieces": {"cat": {"name": ["Katze"]}}}, "pieces.cat.name: expected text"),
        (translated() | {"texts": {"Pets": None}}, "texts.Pets: expected text"),
        (translated() | {"language": 49}, "language: expected text"),
        (translated() | {"format": "1"}, "format: expected a whole number"),
        (translated() | {"format": 2}, "needs a newer pawdoku"),
        ({"format": 1}, "missing field `language`"),
    ],
)
def test_a_bad_catalogue_is_named(tmp_path, catalogue, message):
    (tmp_path / "mine.json").write_text(json.dumps(catalogue))
    with pytest.raises(InputError, match=r"mine\.json: ") as raised:
        Rules.load("pets", tmp_path / "mine.json")
    assert message in str(raised.value)


def test_forms_that_refer_to_each_other_end():
    rules = Rules.load("pets", translated(**{"piece.one": "{piece:one}" * 9}))
    assert "…" in rules.sentences[0]


def test_the_stored_sample_opens_whole():
    rules = Rules.load("pets", SAMPLES / "messages-1.json")
    stored = json.loads((SAMPLES / "messages-1.json").read_bytes())
    assert stored["messages"].items() <= rules.messages["messages"].items()
    assert "Katze" in rules.sentences[1]


@pytest.mark.parametrize(
    ("game", "words"), [("pets", "columns or boxes"), ("queens", "columns or regions")]
)
def test_a_lesson_names_the_games_own_units(game, words):
    assert words in pawdoku.Rules.load(game)._game.about["lessons"]["fish"]["text"]


@pytest.mark.parametrize("only_needed", [False, True])
@pytest.mark.parametrize(
    "rules",
    [
        make_rules(entities="SM", max_givens=36, regions="none", side=6, per_unit=3),
        make_rules((2, 4), "AB", max_givens=32, per_unit=2),
        Rules.load("star-battle"),
    ],
    ids=["binairo", "two of two", "star-battle"],
)
def test_what_a_unit_is_said_to_lack_is_what_the_player_then_sees(rules, only_needed):
    oracle, checked = Oracle(rules.source), 0
    for puzzle in pawdoku.generate(rules, 8, seed=1)["puzzle"]:
        board, side = list(oracle.lay(puzzle)), oracle.side
        places = {
            "row": lambda cell, side=side: cell // side,
            "column": lambda cell, side=side: cell % side,
            "box": lambda cell, side=side: cell // side // 2 * 2 + cell % side // 4,
            "region": lambda cell: ord(oracle.regions[cell]) - ord("A"),
        }
        for step in Puzzle(rules, puzzle).steps(only_needed=only_needed):
            args = step.args
            if lacking := args.get("total") or args.get("missing") or len(args.get("blocks", ())):
                units = args.get("units") or [args["unit"]]
                held = sum(
                    places[unit["kind"]](cell) + 1 == unit["number"]
                    for unit in units
                    for cell in oracle.cells
                    if board[cell] == rules.entities[args["entity"]]
                )
                quota = oracle.quotas[rules.entities[args["entity"]]]
                assert lacking == quota * len(units) - held, step.text
                assert all(board[cell] in ".x" for cell in args.get("cells", ())), step.text
                if step.technique.endswith("_single"):
                    assert lacking == len(args["targets"]), step.text
                checked += 1
            step.write_on(board, rules)
    assert checked > 50


def test_a_designers_own_sentences_are_used_as_they_stand():
    rules = Rules.load(FAULTS / "owls.toml")
    texts = [rule["text"] for rule in rules.to_dict()["rules"]]
    steps = [
        step
        for text in pawdoku.generate(rules, 6, tier="medium", seed=1)["puzzle"]
        for step in Puzzle(rules, text).steps()
    ]
    # The reaches of the later rules have no name, so only the rule's text can say what they are.
    cited = [step for step in steps if step.rule > 1 and " needs " in step.text]
    assert cited and all(texts[step.rule - 1] in step.text for step in cited)
    said = " ".join([*rules.sentences, *(step.text for step in steps)])
    assert not re.search(r"its rule asks|Diagonals|owl \ds", said)
    assert "several owl 1 pieces" in said
    assert "Diagonals" in " ".join(Rules.load("pets").sentences)


@cache
def untruths_about_counts():
    """In hard puzzles of each game, and in one where a failing way has a sun on an open cell."""
    marks = "r1c1-r1c2=E/r1c2-r2c2=E/r4c2-r4c3=E/r4c4-r5c4=E/r5c6-r6c6=D"
    puzzles = [Puzzle("tango", f"...S.......M....M..............M....:{marks}")]
    for name in ("tango", "tents", "akari", "minesweeper", "binairo", "paddock"):
        rows = pawdoku.generate(name, 4, tier="hard", seed=1)
        puzzles += [Puzzle(name, text) for text in rows["puzzle"]]
    return [found for one in puzzles for found in untruths_in(one, Oracle(one.rules.source))]


def test_what_is_said_of_a_count_is_true_of_the_board_as_it_then_stands():
    assert not [*untruths_about_counts()]


def test_a_sentence_about_another_board_would_be_seen():
    puzzle = Puzzle("minesweeper", "3... .... .... ....")
    (step,), oracle = puzzle.steps(), Oracle(puzzle.rules.source)
    board = list(oracle.lay(puzzle.text))
    assert not [*untruths(step, board, oracle)]
    assert "it has another count" in untruths(step, ["S", "M", *board[2:]], oracle)
