"""Options that cannot go together. The core checks play options; this checks scoring and match."""

from collections.abc import Iterator

from bigtwo import _core
from bigtwo._rules.options import Options
from bigtwo._rules.scoring import high_is_good


def conflicts(options: Options) -> Iterator[tuple[list[str], str]]:
    """For each conflict, its options and its message. The option at fault comes first."""
    yield from _core.Rules.faults(options._of_play)
    yield from ((names.split(), fault) for names, fault in _conflicts_of_sections(options))


def _conflicts_of_sections(options: Options) -> Iterator[tuple[str, str]]:
    scoring, match = options.scoring, options.match
    if scoring.method == "placings" and not options.play_to_last:
        yield "scoring.method play_to_last", "scoring.method 'placings' needs play_to_last"
    if scoring.settlement != "pairwise" and scoring.method != "penalty":
        yield (
            "scoring.settlement scoring.method",
            "scoring.settlement must be 'pairwise' unless scoring.method is 'penalty'",
        )
    if scoring.announce_fine and options.announce == "off":
        yield (
            "scoring.announce_fine announce",
            "scoring.announce_fine needs announce 'last_card' or 'last_two'",
        )
    if scoring.rank_penalties and len(scoring.rank_penalties) != options.players - 1:
        yield (
            "scoring.rank_penalties players",
            f"scoring.rank_penalties needs a number for each loser, which is {options.players - 1}"
            f" for {options.players} players",
        )
    if match.tribute and options.players != 3:
        yield "match.tribute players", "match.tribute needs 3 players"
    if match.limit and high_is_good(options) and match.standings == "payoffs":
        yield (
            "match.limit scoring.method match.standings",
            "match.limit must be unset with scoring.method 'pusoy_dos' or 'placings',"
            " whose payoffs only rise, unless match.standings is 'points'",
        )
    if match.halve_every and scoring.method != "penalty":
        yield "match.halve_every scoring.method", "match.halve_every needs scoring.method 'penalty'"
    if match.halve_every and scoring.settlement == "card_difference":
        yield (
            "match.halve_every scoring.settlement",
            "match.halve_every needs scoring.settlement 'pairwise', 'winner_takes' or 'none',"
            " since 'card_difference' ignores points",
        )
