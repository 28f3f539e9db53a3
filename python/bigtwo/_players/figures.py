"""Estimates as text, with no more digits than their errors support."""

_MOST_DECIMALS = 2


def decimals(error: float) -> int:
    """Decimal places down to the error's first digit, at most 2. With no error, 1."""
    if error < 1e-9:
        return 1
    return next((n for n in range(_MOST_DECIMALS) if error >= 0.95 / 10**n), _MOST_DECIMALS)


def payoff_text(payoff: float, error: float, sign: str = "+") -> str:
    """Such as "+3.5 ± 0.3" or "+23 ± 1". An error too small to show is left out."""
    places = decimals(error)
    margin = f" ± {error:.{places}f}" if round(error, places) else ""
    return f"{payoff:{sign}z.{places}f}{margin}"


def loss_text(loss: float, error: float) -> str:
    """As `payoff_text`, with no sign."""
    return payoff_text(loss, error, sign="")


def chance_text(chance: float, error: float) -> str:
    """Such as "39% ± 2", in whole points."""
    return f"{chance:.0%}" + (f" ± {100 * error:.0f}" if round(100 * error) else "")
