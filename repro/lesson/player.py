"""Runs the steps in steps.json in one Java kernel, and writes what each showed to played.json. See Step.java."""

import json
import queue
import time

import psutil
from kernel import java_kernel
from nbformat.v4 import output_from_msg


def wait(limit_s, condition):
    deadline = time.monotonic() + limit_s
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)


def play(step):
    request = client.execute(step["code"], stop_on_error=False)
    if step["stop"]:
        wait(30, kernel.children)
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
    wait(20, lambda: len(kernel.children()) <= step["engines"])
    return {"outputs": outputs, "engines": len(kernel.children())}


with java_kernel() as (manager, client):
    kernel = psutil.Process(manager.provisioner.pid)
    with open("steps.json", encoding="utf-8") as file:
        played = [play(step) for step in json.load(file)]
    with open("played.json", "w", encoding="utf-8") as file:
        json.dump(played, file)
