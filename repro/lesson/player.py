"""Runs the steps in steps.json in one Java kernel, and writes what each showed to played.json. See Step.java."""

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


def play(step, running):
    request = client.execute(step["code"], stop_on_error=False)
    if step["stop"]:
        count_children(lambda count: count > 0)
    outputs = []
    while True:
        try:
            message = client.get_iopub_msg(timeout=1)
        except queue.Empty:
            if not manager.is_alive():
                raise SystemExit("the kernel died in: " + step["code"])
            # The kernel ignores the button while it compiles, so it is pressed until the cell ends.
            if step["stop"]:
                manager.interrupt_kernel()
            continue
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            outputs.append(output_from_msg(message))
        elif message["content"].get("execution_state") == "idle":
            break
    return {"outputs": outputs, "engines": count_children(lambda count: count <= max(step["engines"], running))}


with java_kernel() as (manager, client):
    kernel = psutil.Process(manager.provisioner.pid)
    with open("steps.json", encoding="utf-8") as file:
        played = []
        for step in json.load(file):
            played.append(play(step, played[-1]["engines"] if played else 0))
    with open("played.json", "w", encoding="utf-8") as file:
        json.dump(played, file)
