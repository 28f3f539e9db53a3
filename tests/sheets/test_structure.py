"""Sheets as people keep them are read rightly, or refused with the row and both readings."""

import random

import pytest

import bigtwo as bt
from bigtwo._sheets import SheetFile

NAMES = ("Ann", "Bo", "Cy", "Di")
HANDS = [(0, 3, 4, 5), (0, 2, 1, 4)]
HEADER = "hand,Ann,Bo,Cy,Di"
NUMBERED = f"{HEADER} / 1,0,3,4,5 / 2,0,2,1,4"
PLAIN = "Ann,Bo,Cy,Di / 0,3,4,5 / 0,2,1,4"


def reading(text, names=None, **options):
    data = text.replace(" / ", "\n").encode()
    return SheetFile(data).read(bt.Rules(**options), names and names.split(","))


def read(text, names=None, **options):
    sheet = reading(text, names, **options).sheet
    return sheet.names, [row.outcome.counts for row in sheet.rows]


@pytest.mark.parametrize(
    "text",
    [
        # Titles and notes.
        f"Big Two / Date:,31/12/2026,Place:,Ann's /  / {PLAIN}",
        f"Friday,at,Ann's,place,upstairs / {NUMBERED}",
        f"Date,31,12,2026 / Stake,5,Table,2,Hands,10 / {NUMBERED}",
        f"{HEADER} / Friday / 1,0,3,4,5 / ,break for dinner / 2,0,2,1,4 / Stake,5",
        f"{NUMBERED} / ,thanks,for,a,game",
        f"{NUMBERED} / 3,,,, / 4,0,0,0,0 / 5,misdeal",
        f"{HEADER} / 1,0,3,4,5 / {HEADER} / 1,0,2,1,4",
        f"{HEADER} / 1,0,3,4,5 / hand,Di,Ann,Bo,Cy / 2,4,0,2,1",
        f"Year,2026,Month,12,Day,31 / {NUMBERED}",
        f"{PLAIN} / Hands played,2",
        # Numbers of hands.
        "Order,Ann,Bo,Cy,Di / 1,0,3,4,5 / 2,0,2,1,4",
        "第幾局,Ann,Bo,Cy,Di / 第1局,0,3,4,5 / 第2局,0,2,1,4 / 合計,0,5,5,9",
        ",Ann,Bo,Cy,Di / Game 1,0,3,4,5 / Game 2,0,2,1,4 / After 2,0,5,5,9",
        "Nr,Ann,Bo,Cy,Di / 1.,0,3,4,5 / 2.,0,2,1,4",
        "Ann,Bo,Cy,Di,Manche / 0,3,4,5,1 / 0,2,1,4,2",
        "Tisch,Spiel,Ann,Bo,Cy,Di / 7,1,0,3,4,5 / 7,2,0,2,1,4",
        "Spiel,Ann,Bo,Cy,Di / 1,0,3,4,5 / 2,0,2,1,4 / 3 / 4",
        f"{HEADER} / 1,0,3,4,5 / ,0,2,1,4",
        # Other columns.
        ",,hand,,Ann,,Bo,,Cy,,Di / ,,1,,0,,3,,4,,5 / ,,2,,0,,2,,1,,4",
        "Datum,Zeit,Geber,Ann,Bo,Cy,Di / 20261231,19:30,Di,0,3,4,5 / 20261231,19:45,Ann,0,2,1,4",
        "hand,Ann,Bo,Cy,Di,Winner,Notes / 1,0,3,4,5,ann,3 bombs / 2,0,2,1,4,Ann,",
        "hand,Ann,Bo,Cy,Di,Notes / 1,0,3,4,5,x2 / 2,0,2,1,4,",
        "Ann,Bo,Cy,Di / 0,3,4,5,x2 / 0,2,1,4,2S",
        "hand,Ann,Bo,Cy,Di,Cards / 1,0,3,4,5,12 / 2,0,2,1,4,7",
        "hand,Ann,Bo,Cy,Di,Summe / 1,0,3,4,5,12 / 2,0,2,1,4,7 / ,0,5,5,9,19",
        "Ann,Σ,Bo,Σ,Cy,Σ,Di,Σ / 0,0,3,3,4,4,5,5 / 0,0,2,5,1,5,4,9",
        "Ann,Bo,Cy,Di,Ann,Bo,Cy,Di / 0,3,4,5,0,3,4,5 / 0,2,1,4,0,5,5,9",
        "Ann,Bo,Cy,Di,Ann,Bo,Cy,Di / 0,3,4,5,12,0,-4,-8 / 0,2,1,4,7,-1,3,-9",
        "Ann,Bo,Cy,Di,Ann $,Bo $,Cy $,Di $ / 0,3,4,5,12,0,-4,-8 / 0,2,1,4,7,-1,3,-9",
        "#,Ann,,Bo,,Cy,,Di, / ,left,sum,left,sum,left,sum,left,sum"
        " / 1,0,0,3,3,4,4,5,5 / 2,0,0,2,5,1,5,4,9",
        # The winner's cell.
        f"{HEADER} / 1,,3,4,5 / 2,,2,1,4 / Total,,5,5,9",
        ",Ann,Bo,Cy,Di / 1,,3,4,5 / 2,,2,1,4",
        "Ann,Bo,Cy,Di / ,3,4,5 / ,2,1,4",
        "hand,date,Ann,Bo,Cy,Di / 1,,,3,4,5 / 2,,,2,1,4",
        "hand,Ann,Bo,Cy,Di,notes / 1,,3,4,5,dull / 2,,2,1,4,",
        "hand,Ann,Bo,Cy,Di,notes / 1,–,3,4,5, / 2,W,2,1,4,",
        # Totals.
        f"{PLAIN} / 0,5,5,9",
        f"{PLAIN} /  / 0,5,5,9",
        f"{HEADER} / 1,0,3,4,5 / ,0,3,4,5 / 2,0,2,1,4 / ,0,5,5,9",
        f"{HEADER} / 1,0,3,4,5 / Summe,0,3,4,5 / 2,0,2,1,4 / Summe,0,2,1,4 / Gesamt,0,5,5,9",
        f"{NUMBERED} / Payoff,19,-1,-1,-17 / Average,0,2.5,2.5,4.5 / Rank,1,2,2,4 / Wins,2,0,0,0",
        f"{HEADER} / 1,0,3,4,5 / ,12,0,-4,-8 / 2,0,2,1,4 / ,7,-1,3,-9",
        f"{HEADER} / Итого,0,5,5,9 / 1,0,3,4,5 / 2,0,2,1,4",
        f",0,5,5,9 / {NUMBERED}",
        "dealer,Ann,Bo,Cy,Di / Ann,0,3,4,5 / Bo,0,2,1,4 / Σύνολο,0,5,5,9",
        "date,Ann,Bo,Cy,Di / 1/2/26,0,3,4,5 / ,0,2,1,4 / Totaal,0,5,5,9",
        "Ann,Bo,Cy,Di, / 0,3,4,5, / 0,2,1,4, / 0,5,5,9,total",
        "day,Ann,Bo,Cy,Di / Mon,0,3,4,5 / Tue,0,2,1,4 / All,0,5,5,9",
        # A column for each hand.
        "Friday / player,1,2,total / Ann,0,0,0 / Bo,3,2,5 / Cy,4,1,5 / Di,5,4,9",
    ],
)
def test_only_the_hands_are_scored(text):
    assert read(text) == (NAMES, HANDS)


@pytest.mark.parametrize(
    "names",
    [
        "JC,KC,AH,QS",
        "1,2,3,4",
        "0,1,2,3",
        "007,8,Cy,101",
        "Total,Sum,Date,Notes",
        "W,No,Win,-",
        "Ann,Dragon,Loser,Cards",
    ],
)
@pytest.mark.parametrize("corner", ["Ronde", "#", ""])
@pytest.mark.parametrize("title", ["", "Date:,31/12/2026,Place:,Ann's / "])
def test_a_name_may_look_like_anything(names, corner, title):
    text = f"{title}{corner},{names} / 1,0,3,4,5 / 2,0,2,1,4 / ,0,5,5,9"
    assert read(text) == (tuple(names.split(",")), HANDS)


@pytest.mark.parametrize("names", ["JC,KC,AH,QS", "1,2,3,4", "101,102,103,104", "A,B,C,007"])
def test_such_names_need_no_column_of_numbers(names):
    assert read(f"{names} / 0,3,4,5 / 0,2,1,4") == (tuple(names.split(",")), HANDS)


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        (f"{NUMBERED} / 3,0,5,5,9", [*HANDS, (0, 5, 5, 9)]),
        (f"{HEADER} / 1,0,3,4,5 / 2,0,3,4,5", [HANDS[0]] * 2),
        ("R,Ann,Bo,Cy,Di / 1,0,3,4,5 / 2,0,2,1,4 / 1,0,5,5,9 / 2,0,2,1,4", None),
        ("G,R,Ann,Bo,Cy,Di / 1,1,0,3,4,5 / 1,2,0,2,1,4 / 2,1,0,5,5,9 / 2,2,0,2,1,4", None),
        ("R,Ann,Bo,Cy,Di / 11,0,3,4,5 / 12,0,2,1,4 / 13,1,0,1,1", None),
        ("R,Ann,Bo,Cy,Di / 3,0,3,4,5 / 2,0,2,1,4 / 1,1,0,1,1", None),
        ("R,Ann,Bo,Cy,Di / 1,1,0,4,5 / 2,2,2,0,4 / 3,3,1,1,0", None),
        ("R,Ann,Bo,Cy,Di / 1,0,3,4,1 / 2,2,0,1,2 / 3,3,1,0,3", None),
        ("R,Ann,Bo,Cy,Di / 第一局,0,3,4,5 / 第二局,0,2,1,4 / 第三局,0,5,5,9", None),
        ("R,Ann,Bo,Cy,Di / I,0,3,4,5 / II,0,2,1,4 / III,0,5,5,9", None),
        ("Ann,Bo,Cy,Di / 2,0,3,11 / 3,0,5,10 / 1,5,0,10", None),
        ("Ann,Bo,Cy,Di / -,3,4,5 / 1,1,-,2", [(0, 3, 4, 5), (1, 1, 0, 2)]),
        ("Ann,Bo,Cy,Di / 0,1,4,5 / 2,2,0,4 / 3,3,1,0", None),
        ("Ann,Bo,Cy,Di / 0,3,4,1 / 2,0,1,2 / 3,1,0,3", None),
        ("dealer,Ann,Bo,Cy,Di / Ann,1,0,4,5 / Bo,2,2,0,4 / Cy,3,1,1,0", None),
        ("R,Ann,Bo,Cy,Di / 1,0,3,4,5 / 2,1,0,1,4 / 3,1,2,0,1 / 4,2,2,2,0", None),
        (f"{HEADER} / 1,,3C,4H 2H,2S / 2,1,0,2,3 / 3,1,0,2,3", [(0, 1, 2, 1), *[(1, 0, 2, 3)] * 2]),
    ],
)
def test_a_coincidence_changes_nothing(text, hands):
    rows = [line.split(",")[-4:] for line in text.split(" / ")[1:]]
    assert read(text) == (NAMES, hands or [tuple(map(int, row)) for row in rows])


def test_a_total_may_be_of_points():
    assert read(f"{HEADER} / 1,0,3,10,5 / 2,0,2,1,1 / ,0,5,21,6 / 3,1,0,1,1")[1][2] == (1, 0, 1, 1)


@pytest.mark.parametrize("start", ["", "Friday / "])
@pytest.mark.parametrize("hands", ["0,3,4,5 / 0,2,1,4", ",3,4,5 / -,2,1,4", "1,,3,4,5 / 2,,2,1,4"])
def test_a_sheet_needs_no_header(start, hands):
    assert read(start + hands) == (None, HANDS)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{PLAIN} / 0,5,5,9 / 1,0,1,1", "row 4: it could be a hand, or the total of the 2 hands"),
        ("Ann,Bo,Cy,Di / 0,3,4,5 / 0,3,4,5", "row 3: it could be a hand, or the total of the hand"),
        (
            "dealer,Ann,Sum,Cy,Di / Cy,0,3,4,5 / Di,0,2,1,4 / Sum,0,5,5,9",
            "row 4: it could be a hand, or the total",
        ),
        ("Ann,Bo,Cy,Di / 0,5,5,9 / 0,3,4,5 / 0,2,1,4", "row 2: .* total of the 2 hands below it"),
        ("day,Ann,Bo,Cy,Di / Mon,0,3,4,5 / Mon,0,2,1,4 / Mon,0,5,5,9", "row 4: it could be a hand"),
        (f"{HEADER} / 1,0,3,4,5 / ,0,3,4,6 / 2,0,2,1,4", "row 3: .* no number, or a total"),
        (f"{HEADER},Who won? / 1,0,3,4,5,Ann / 2,0,2,1,4,Bo", "row 3 names Bo as the winner"),
        (
            f"date,{HEADER} / 1/2/26,1,0,3,4,5 / 1/2/26,2,0,2,1,4 / Total,3,0,5,5,9",
            "row 4: it could be hand 3, labelled 'Total', or the total",
        ),
        (f"{NUMBERED} / 2,0,5,5,9", "row 4: it could be hand 2, out of order, or the total"),
        (f"{NUMBERED} / Total,0,5,5,8", "row 4: .* labelled 'Total', or a total .* 0, 5, 5, 9"),
        (f"{NUMBERED} / ,0,5,5,8", "row 4: it could be a hand with no number, or a total"),
        (f"{NUMBERED} / Penalty,0,0,5,5 / 3,1,0,1,1", "row 4: only the winner has no cards"),
        (f"{HEADER} / Carried,9,8,7,6 / 1,0,3,4,5", "row 2: it is neither a hand nor the total"),
        (f"{HEADER} / 1,1,3,4,5 / 2,0,2,1,4", "row 2: the winner's count must be 0"),
        (f"{HEADER} / 1,0,x,4,5 / 2,0,2,1,4 / 3,0,1,1,1", "row 2: Bo has 'x'"),
        (f"{HEADER} / 1,0,x,4,5 / 2,0,2,1,4", "row 2: Bo has 'x'"),
        (f"{HEADER} / 1,0,3,4,5 / 2,W,x,y,", "row 3: Bo has 'x'"),
        ("5,3,4,5 / 0,2,1,4", "row 1: the winner's count must be 0"),
        ("x,3,4,5 / 0,2,1,4 / 1,0,1,1", "row 1: seat 0 has 'x'"),
        (f"1,0,1,1,1 / {NUMBERED}", "row 1: it could be a hand, or a title"),
        (f"{NUMBERED} / hand,Ann,Bo,Cy,Ed / 1,0,1,1,1", "row 4: the players change to .*'Ed'"),
        ("Ronde,Ann,Bo,Cy / 1,0,3,4 / 2,1,0,2", "row 1: column A 'Ronde' could number the hands"),
        ("Ann,Bo,Cy,Di / 1,0,3,4 / 2,1,0,2", "or be one of 4 players"),
        ("#,Ann,Bo,Cy,Σ / 1,0,3,4,7 / 2,1,0,2,3", "row 1: column E 'Σ' could add up the cards"),
        (f"{HEADER},Ed / 1,1,0,4,5,6 / 2,2,3,0,4,4", "row 1: .* 4 players, but .*column B 'Ann'"),
        (f"{HEADER},Ed / 1,0,3,4,5,6 / 2,2,0,1,4,4", "row 1: .* 4 players, but .*column F 'Ed'"),
        (f"{HEADER},Ed / 1,0,3,4,5, / 2,2,0,1,,4", "row 1: .* 4 players, but .*column F 'Ed'"),
        (
            f"{HEADER},notes / 1,,3,4,5, / 2,,2,1,4,",
            "row 1: the players could be column B 'Ann', .*, or else .*column F 'notes'",
        ),
        ("Ann,Bo,Cy,Di,Ann,Bo,Cy,Di / 0,3,4,5,1,0,1,1 / 0,2,1,4,2,3,0,1", "row 1: .* 4 players"),
        (f"{HEADER} / 1,12,0,-4,-8 / 2,7,-1,3,-9", "row [12]: "),
        (",1,2,3,4 / Ann,0,1,2,3 / Bo,4,0,5,6 / Cy,7,8,0,9 / Di,1,1,1,0", "a hand, or a player"),
        ("局,贏家,Ann,Bo,Cy,Di / 1,Ann,0,3,4,5 / 2,Bo,0,2,1,4", "row 3 names Bo as the winner"),
        ("hand,Won by,1,2,3,4 / 1,1,0,3,4,5 / 2,3,0,2,1,4", "row 3 names 3 as the winner"),
        (
            "Sieger,Ann,Bo,Cy,Di / "
            + "".join(f"Bo,{n},0,1,1 / " for n in (9, 4, 7) * 4)
            + "Cy,0,1,1,1",
            "row 14 names Cy as the winner, but Ann has no cards",
        ),
        ("Ann,Bo,Cy,Di,payoff of Bo / 0,3,4,5,0 / 0,2,1,4,1", "row 3: .* '1' as the payoff of Bo"),
    ],
)
def test_a_doubt_or_a_contradiction_is_refused(text, reason):
    with pytest.raises(bt.BigTwoError, match=reason):
        read(text)


def test_with_two_players_a_sum_is_no_proof_of_a_total():
    with pytest.raises(bt.BigTwoError, match="row 4: it could be a hand, or the total"):
        read("Ann,Bo / 0,3 / 0,2 / 0,5", players=2)
    text = "Table,2 / R,Ann,Bo / 1,,3 / 2,,2 / 3,,5 / 4,1, / ,1,10"
    assert read(text, players=2) == (NAMES[:2], [(0, 3), (0, 2), (0, 5), (1, 0)])


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER},notes / 1,,3,4,5, / 2,,2,1,4,",
        "stake,Di,Cy,Bo,Ann / 5,5,4,3,0 / 2,4,1,2,0",
        "w,x,y,z / 0,3,4,5 / 0,2,1,4",
        "player,1,2 / Di,5,4 / Ann,0,0 / Bo,3,2 / Cy,4,1",
    ],
)
def test_names_pick_the_players_or_else_rename_them(text):
    assert read(text, "Ann,Bo,Cy,Di") == (NAMES, HANDS)


def test_names_never_move_a_player_or_their_twos_to_another_column():
    with pytest.raises(bt.BigTwoError, match="would put 'Bo' in another player's column"):
        read(PLAIN, "Bo,Ann,Cy,Dee")
    with pytest.raises(bt.BigTwoError, match="row 2: twos could follow the order of the columns"):
        read("Ann,Bo,Cy,Di,twos / 0,3,4,5,0 0 1 2", "Ann,Bo,Di,Cy")


def test_each_row_and_column_that_is_left_out_has_its_reason():
    text = "Friday /  / #,dealer,Ann,Bo,Cy,Di,notes / 1,Di,0,3,4,5 / 2,Ann,0,2,1,4 / 3 / 4 / 5"
    assert reading(f"{text} / Sum,,0,5,5,9 / Rank,,1,2,2,4").left_out == {
        "above the header": ["row 1"],
        "no counts of cards": ["row 6 to row 8"],
        "a total": ["row 9"],
        "neither a hand nor the total of the hands above": ["row 10"],
        "the hands' numbers": ["column A '#'"],
        "players' names": ["column B 'dealer'"],
        "empty": ["column G 'notes'"],
    }


def kept_sheet(rng, players):
    """Text with a random choice of people's habits, and the names and hands that it means."""
    pool = ["Ann", "Bo", "Sum", "Total", "JC", "KC", "007", "阿明", "Mary Ann", "P1", "Win", "42"]
    names, hands = rng.sample(pool, players), []
    for _ in range(rng.choice([1, 2, 2, 3, 4, 8, 20])):
        counts = [rng.choice([1, 1, 2, 2, 3, 4, 5, 7, 10, 13]) for _ in names]
        counts[rng.choice([0, *range(players)])] = 0
        hands.append(tuple(counts))
    form, won = rng.choice(["{}", "{}", "{}", "R{}", None]), rng.choice(["0", "0", "", "-"])
    run = rng.choice([2, 4, 100, 100])
    extras = {
        "Geber": lambda n: names[n % players],
        "winner": lambda n: names[hands[n].index(0)],
        "Datum": lambda n: "31.12.2026" * (n % run == 0),
        "Notiz": lambda n: rng.choice(["", "", "lucky", "2 bombs"]),
        "Summe": lambda n: sum(hands[n]),
    }
    chosen = rng.sample(sorted(extras), rng.choice([0, 0, 1, 2, 3]))
    cut = rng.randint(0, len(chosen))

    def line(label, middle, extra):
        first = [label] if form else []
        return [*first, *map(extra, chosen[:cut]), *middle, *map(extra, chosen[cut:])]

    def total(some):
        sums = map(sum, zip(*some, strict=True))
        return line(rng.choice(["", "小計", "Total:"]), sums, lambda _: "")

    titles = [["Big Two"], [], ["Date:", "31/12/2026", "Place:", "Ann's"], ["Stake", 5]]
    rows = [*rng.sample(titles, rng.randrange(3)), line(rng.choice(["Ronde", ""]), names, str)]
    has_subtotals, restarts = rng.random() < 0.5, rng.random() < 0.5
    for n, counts in enumerate(hands):
        label = form and form.format((n % run if restarts else n) + 1)
        rows.append(line(label, [each or won for each in counts], lambda x, n=n: extras[x](n)))
        if has_subtotals and (n + 1) % run == 0:
            rows.append(total(hands[n + 1 - run : n + 1]))
    rows += rng.choice([[], [total(hands)], [[], total(hands)]])
    margin, mark = [""] * rng.choice([0, 0, 1]), rng.choice(",;\t")
    return "\n".join(mark.join(map(str, margin + row)) for row in rows), tuple(names), hands


@pytest.mark.parametrize(("players", "most_refused"), [(2, 100), (3, 40), (4, 30)])
def test_no_mix_of_habits_is_misread(players, most_refused):
    rng, refused = random.Random(players), 0
    for _ in range(400):
        text, names, hands = kept_sheet(rng, players)
        try:
            assert read(text, players=players) == (names, hands), text
        except bt.BigTwoError:
            refused += 1
    assert refused <= most_refused
