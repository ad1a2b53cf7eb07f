"""Stands in for the kubelets of tests/kubernetes-test: runs each pod's command as a process.

A node's name decides its pods' fate: `pressed` evicts them, and `offline` cannot pull their image.
"""

import http.server
import json
import os
import signal
import ssl
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

server, token, path = sys.argv[1:]
trust = ssl.create_default_context(cafile="tls.crt")


def call(method, address, body=None):
    kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
    request = urllib.request.Request(
        server + address,
        body and json.dumps(body).encode(),
        {"Authorization": f"Bearer {token}", "Content-Type": kind},
        method=method,
    )
    try:
        return json.load(urllib.request.build_opener(*handlers).open(request))
    except urllib.error.HTTPError as error:
        if error.code != 404:  # the pod can go at any time
            raise


handlers = [urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)]


class Logs(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(Path("pods", self.path.split("/")[3], "log").read_bytes())


def start(pod):
    container = pod["spec"]["containers"][0]
    folder = Path("pods", pod["metadata"]["name"])
    folder.mkdir(parents=True)
    variables = {
        "PATH": path,
        "KUBERNETES_SERVICE_HOST": "127.0.0.1",
        "CUCONFORM_TEST_SCRATCH": str(folder.resolve()),
    }
    for variable in container["env"]:
        given = pod["spec"]["nodeName"] if "valueFrom" in variable else variable.get("value", "")
        variables[variable["name"]] = given.replace("$$", "$")
    with (folder / "log").open("w") as log:
        return subprocess.Popen(
            [word.replace("$$", "$") for word in container["command"] + container["args"]],
            cwd=folder,
            env=variables,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )


def status(phase, **state):
    container = {"name": "cuconform", "image": "i", "imageID": "", "ready": False, "state": state}
    return {"phase": phase, "containerStatuses": [container]}


def next_status(pod, processes):
    name, node = pod["metadata"]["name"], pod["spec"]["nodeName"]
    if node == "pressed":
        return {"phase": "Failed", "reason": "Evicted"}
    if node == "offline":
        return status("Pending", waiting={"reason": "ImagePullBackOff"})
    if name not in processes:
        processes[name] = start(pod)
    code = processes[name].poll()
    if code is None:
        return status("Running", running={})
    return status("Failed" if code else "Succeeded", terminated={"exitCode": code})


logs = http.server.ThreadingHTTPServer(("127.0.0.1", 10250), Logs)
identity = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
identity.load_cert_chain("tls.crt", "tls.key")
logs.socket = identity.wrap_socket(logs.socket, server_side=True)
threading.Thread(target=logs.serve_forever, daemon=True).start()

processes = {}
reported = {}
while True:
    for pod in call("GET", "/api/v1/pods?fieldSelector=spec.nodeName!=")["items"]:
        name = pod["metadata"]["name"]
        address = f"/api/v1/namespaces/{pod['metadata']['namespace']}/pods/{name}"
        if "deletionTimestamp" in pod["metadata"]:
            if name in processes and processes[name].poll() is None:
                os.killpg(processes[name].pid, signal.SIGKILL)
            call("DELETE", address, {"gracePeriodSeconds": 0})
        elif (now := next_status(pod, processes)) != reported.get(name):
            call("PATCH", address + "/status", {"status": now})
            reported[name] = now
    time.sleep(0.2)
