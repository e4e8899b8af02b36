"""Runs the steps in steps.json in one Java kernel, and writes what each showed to played.json. See LessonStep.java."""

import itertools
import json
import queue
import time

import psutil
from kernel import java_kernel
from nbformat.v4 import output_from_msg


def count_children(until):
    """Counts the kernel's processes until the count is a wanted one, and returns that very count.

    A stopped cell's thread tidies up after the cell has ended, for as long as a busy machine makes it take. A process
    that was left behind never ends, so the limit only bounds a check that fails anyway.
    """
    deadline = time.monotonic() + 180
    while not until(count := len(kernel.children())) and time.monotonic() < deadline:
        time.sleep(0.05)
    return count


def outputs_of(request, stop):
    outputs = []
    begun = False
    while True:
        try:
            message = client.get_iopub_msg(timeout=1)
        except queue.Empty:
            if not manager.is_alive():
                raise SystemExit("the kernel died")
            # One press must do, whatever the cell is at.
            if stop and begun:
                manager.interrupt_kernel()
                stop = False
            continue
        if message["parent_header"].get("msg_id") != request:
            continue
        begun = True
        if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            outputs.append(output_from_msg(message))
        elif message["content"].get("execution_state") == "idle":
            return outputs


def play(steps):
    requests = []
    running = 0
    for i, step in enumerate(steps):
        if not requests:
            queued = itertools.takewhile(lambda later: later["kind"] == "QUEUED", steps[i + 1 :])
            requests = [client.execute(each["code"]) for each in [step, *queued]]
        stop = step["kind"] == "STOPPED"
        if stop:
            count_children(lambda count: count > 0)
        outputs = outputs_of(requests.pop(0), stop)
        running = count_children(lambda count: count <= max(step["engines"], running))
        yield {"outputs": outputs, "engines": running}


with java_kernel() as (manager, client):
    kernel = psutil.Process(manager.provisioner.pid)
    with open("steps.json", encoding="utf-8") as file:
        played = list(play(json.load(file)))
    with open("played.json", "w", encoding="utf-8") as file:
        json.dump(played, file)
