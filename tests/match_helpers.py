import bigtwo as bt

# Seeds, found by search, whose first or second hand is of a rare kind.
DRAGON_FIRST = (bt.Rules(dragon=True), 824)
DRAGON_SECOND = (bt.Rules(dragon=True, players=3, hand_size=13), 1481)
ALL_STUCK_SECOND = (bt.Rules(players=3, hand_size=1, jokers=True, top_card_finish=False), 8552)


def choose(match, choice, **keywords):
    method = {"move": match.play, "give_back": match.give_back, "halve": match.halve}
    method[match.decision](choice, **keywords)


def step_until(match, is_done):
    """Take the last of the choices, which every release puts in the same order."""
    while not match.is_over and not is_done(match):
        choose(match, match.choices()[-1])
    return match


def stepped(match, hands):
    return step_until(match, lambda match: len(match.sheet) >= hands)


def step_randomly(match, rng):
    keywords = {"announce": rng.random() < 0.5} if match.decision == "move" else {}
    choose(match, rng.choice(match.choices()), **keywords)


def game_state(game):
    return game.rules, game.seed, game.hands, game.stock, game.history, game.to_move, game.outcome


def state(match):
    """All that can be seen of a match."""
    return (
        (match.rules, match.seed, match.names, match.dealer, match.exposed_card, match.tribute),
        (match.decision, match.to_move, match.choices(), match.sheet, match.totals),
        [game_state(game) for game in match.games],
    )


def winner_takes_one(outcome):
    return [int(seat == outcome.winner) for seat in range(len(outcome.remaining))]
