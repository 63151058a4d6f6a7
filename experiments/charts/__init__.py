"""Charts of the commands' tables. Each takes a DataFrame and returns a matplotlib Figure.

`width` is in inches, and the panels wrap to fit it. `notes=False` leaves out the assumptions below the chart.
"""

from boardlab.experiments.charts.heat import heat_map
from boardlab.experiments.charts.lines import skill_curve, win_rates
from boardlab.experiments.charts.matchups import matchup_map
from boardlab.experiments.charts.rows import forest, game_length, loss_causes

__all__ = ["forest", "game_length", "heat_map", "loss_causes", "matchup_map", "skill_curve", "win_rates"]
