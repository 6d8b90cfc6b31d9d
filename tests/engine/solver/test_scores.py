import sys
from itertools import islice

import pytest

from engine.bots import files, scores
from engine.game.rules import PRESETS
from engine.solver import __main__ as command
from engine.solver.scores import ScoreSolver
from engine.solver.tables import BUILDERS


@pytest.mark.parametrize(("preset", "seats"), scores.SOLVED)
def test_the_shipped_payoffs_begin_as_the_solver_computes_them(preset, seats):
    rules = PRESETS[preset].changed({"glasses": 1})
    for score, sides in islice(ScoreSolver(rules, seats).solve(), 25):
        assert scores.stored_payoffs(rules, score) == tuple(map(scores.payoffs, sides))


def test_what_the_seats_get_adds_up_to_nothing():
    solver = ScoreSolver(PRESETS["mia"].changed({"lives": 2}), 4)
    assert len(list(solver.solve())) == 2**4
    assert max(abs(values.sum()) for values in solver.openings.values()) < 1e-6
    assert solver.openings[2, 1, 1, 1][0] > 0.5


def test_the_command_writes_a_table_as_it_is_shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["solver", "--only", "mia-3", "--into", str(tmp_path)])
    command.main()
    (written,) = tmp_path.iterdir()
    # Another NumPy or zlib may round or pack a few numbers differently.
    assert written.stat().st_size == pytest.approx((files.FOLDER / written.name).stat().st_size, rel=0.05)


def test_the_command_covers_every_table_and_together_they_are_small():
    shipped = list(files.FOLDER.iterdir())
    assert {path.stem for path in shipped} == set(BUILDERS)
    assert sum(path.stat().st_size for path in shipped) < 5_000_000
