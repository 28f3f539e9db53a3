"""What `bigtwo train` runs. The command is public; the modules here are not."""

from bigtwo._base import require

require("torch", "train")

from bigtwo.train._folder import Report  # noqa: E402
from bigtwo.train._run import opened_run  # noqa: E402
from bigtwo.train._settings import Settings  # noqa: E402

__all__ = ["Report", "Settings", "opened_run"]
