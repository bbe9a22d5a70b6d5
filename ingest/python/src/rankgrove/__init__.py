"""Times the regions of a job and sends them to Rankgrove while it runs.

import rankgrove

with rankgrove.region("step"):
    step()

print(rankgrove.dataframe("train", collapse="all"))
"""

from . import _pools
from ._ensemble import ensemble
from ._frames import dataframe, graphframe, rows
from ._http import ServerError
from ._metrics import Metric, metric
from ._recorder import job, start, stop
from ._regions import Region, region, wrap

__all__ = [
    "Metric",
    "Region",
    "ServerError",
    "dataframe",
    "ensemble",
    "graphframe",
    "job",
    "metric",
    "region",
    "rows",
    "start",
    "stop",
    "wrap",
]

_pools.install()
