"""Three processes on PostgreSQL under live play, through kills, freezes and restarts of the database.

python -m benchmarks.processes [--kills 200] [--restarts 5] [--freezes 5] [--upgrades 5]
"""

import argparse
import os
import statistics
import sys
import tempfile

from tests.chatrig import DiscordRig, TelegramRig
from tests.live.installed import UNRATIONED
from tests.postgres import VARIABLE
from tests.postgres_server import PostgresServer
from tests.processes.cluster import Cluster
from tests.processes.trial import ClusterTrial

AIM_SECONDS = 15


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("kills", 200), ("restarts", 5), ("freezes", 5), ("upgrades", 5), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        PostgresServer(durable=True) as server,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(None, None, calls_kept=10) as telegram,
    ):
        os.environ[VARIABLE] = server.url
        with (
            Cluster(folder, 3, discord, telegram, **UNRATIONED) as cluster,
            ClusterTrial(cluster, server, options.seed) as trial,
        ):
            faults = [trial.kill] * options.kills + [trial.restart_database] * options.restarts
            faults += [trial.freeze] * options.freezes + [trial.upgrade] * options.upgrades
            trial.chance.shuffle(faults)
            for done, fault in enumerate(faults, 1):
                fault()
                took, last = trial.latest
                print(
                    f"{done} of {len(faults)}: {fault.__name__}, {took:.1f} s for {last}", file=sys.stderr, flush=True
                )
            for fault, seconds in trial.resumed.items():
                median, longest = statistics.median(seconds), max(seconds)
                print(f"{len(seconds):7} times {fault}: all play had resumed in {median:.1f} s, at most {longest:.1f}")
            trial.finish()
    for what, count in trial.found.items():
        print(f"{count:7} {what}")
    print(
        "Nothing acknowledged was lost, no roll changed, nothing was rated or paired twice, and nobody was forfeited."
    )
    late = sum(each > AIM_SECONDS for seconds in trial.resumed.values() for each in seconds)
    sys.exit(f"{late} times play took over {AIM_SECONDS} s to resume." if late else 0)


if __name__ == "__main__":
    main()
