"""Adapters for other libraries: `envs.gymnasium`, `envs.openspiel` and `envs.pettingzoo`.

Each needs the extra of its name, and all number their actions by `Actions`.
"""

from bigtwo.envs._actions import Actions

__all__ = ["Actions"]
