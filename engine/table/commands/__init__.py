"""Everything that a viewer can ask of a table. Each request is one frozen value, sent with `handle.do`.

A new request is a new class in one of these modules. The API finds it by its tag, and views list that tag
among their `actions` whenever its needs are met.
"""

from engine.table.commands.asking import *  # noqa: F403
from engine.table.commands.base import *  # noqa: F403
from engine.table.commands.company import *  # noqa: F403
from engine.table.commands.members import *  # noqa: F403
from engine.table.commands.owning import *  # noqa: F403
from engine.table.commands.playing import *  # noqa: F403
