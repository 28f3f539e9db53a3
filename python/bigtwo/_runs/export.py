"""Recorded games, streamed to a Parquet file."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from bigtwo._base.extras import require
from bigtwo._base.files import written_whole
from bigtwo._runs.simulate import Played, game_columns, offsets

# Moves and seats repeat a great deal. Seeds and hands would only overflow a dictionary.
_DICTIONARY_COLUMNS = ["turns", "winner", "moves.list.element", "seats.list.element"]


@contextmanager
def exported(
    path: str | os.PathLike[str], settings: Mapping[str, object]
) -> Iterator[Callable[..., None]]:
    """A function that writes a row group, and keeps none of it. Call it at least once.

    The file appears when the block ends, if that is without an error. Its metadata has `settings`
    as JSON.
    """
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    writer: Any = None

    def append(seed: int, first: int, played: Played, **more_columns: Any) -> None:
        """Writes recorded games of a seed's batch, from game `first` on, with any more columns."""
        nonlocal writer
        assert played.recording is not None
        hands, moves, seats = played.recording
        columns = game_columns(seed, first, played.turns, played.winner, played.payoffs, hands)
        starts = arrow.array(offsets(played.turns), arrow.int32())
        for name, turns in ("moves", moves), ("seats", seats):
            columns[name] = arrow.ListArray.from_arrays(starts, turns)
        table = arrow.table(columns | more_columns, metadata={"bigtwo": json.dumps(settings)})
        if writer is None:
            writer = parquet.ParquetWriter(file, table.schema, use_dictionary=_DICTIONARY_COLUMNS)
            stack.enter_context(writer)
        writer.write_table(table)

    with written_whole(path) as file, ExitStack() as stack:
        yield append
