"""Times the monitoring calls on a data folder that hospital_year has filled: python -m tests.benchmarks.monitoring"""

import os
import statistics
import time

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "coding_assistant.settings"
os.environ["CODING_ASSISTANT_METRICS_TOKEN"] = "benchmark"
REPEATS = 21


def main():
    django.setup()
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import get_resolver

    from coding_assistant.accounts.models import User
    from coding_assistant.status import timing

    # As after long use: every view has answered at every speed.
    for app, (_, resolver) in get_resolver().namespace_dict.items():
        for name in (key for key in resolver.reverse_dict if isinstance(key, str)):
            for bound in timing.BOUNDS:
                timing.count(f"{app}:{name}", 200, bound / 1000)
    timing.store_timings()

    client = Client(headers={"Host": "localhost", "Authorization": "Bearer benchmark"})
    client.force_login(User.objects.get_or_create(username="monitor", role="admin")[0])
    for path in ("/healthz", "/readyz", "/metrics", "/status/"):
        seconds = []
        for _ in range(REPEATS):
            with CaptureQueriesContext(connection) as queries:
                start = time.process_time()
                assert client.get(path).status_code == 200
                seconds.append(time.process_time() - start)
        print(f"{path:10} {statistics.median(seconds) * 1000:6.1f} ms of CPU, {len(queries)} queries")


if __name__ == "__main__":
    main()
