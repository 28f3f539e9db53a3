from command_line import data, mistake, output

LINE = "solve '3D 3C 5H 6H' 2S --leader 0 --objective payoff"


def test_solve_gives_each_moves_payoff():
    report = data(LINE)
    assert (report["wins"], report["value"], report["move"]) == (False, -1, "3D 3C")
    assert report["values"][0] == {"move": "3D", "value": -3}
    assert "The payoff that it can force is -1." in output(LINE)


def test_an_unknown_objective_is_refused():
    assert "choose win or payoff" in mistake("solve 3D 4D --objective points")
