"""The latency lab's M/M/4 queue in SimPy. Prints the request count, the elapsed seconds and the mean latency in ms."""

import random
import sys
import time
from collections.abc import Iterator

import simpy

ARRIVALS_PER_SECOND = 320
MEAN_SERVICE_SECONDS = 0.010
WORKER_COUNT = 4
latencies: list[float] = []


def serve_request(env: simpy.Environment, workers: simpy.Resource) -> Iterator[simpy.Event]:
    arrival_time = env.now
    with workers.request() as worker_request:
        yield worker_request
        yield env.timeout(random.expovariate(1 / MEAN_SERVICE_SECONDS))
    latencies.append(env.now - arrival_time)


def generate_arrivals(env: simpy.Environment, workers: simpy.Resource) -> Iterator[simpy.Event]:
    while True:
        yield env.timeout(random.expovariate(ARRIVALS_PER_SECOND))
        env.process(serve_request(env, workers))


random.seed(1)
env = simpy.Environment()
env.process(generate_arrivals(env, simpy.Resource(env, WORKER_COUNT)))
start_time = time.perf_counter()
env.run(until=float(sys.argv[1]))
print(len(latencies), time.perf_counter() - start_time, 1000 * sum(latencies) / len(latencies))
