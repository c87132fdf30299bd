"""Run by installed.sh, in an empty folder: the installed server serves both pages whole."""

import base64
import hashlib
import re
import shutil
import subprocess
from http.client import HTTPConnection

assert not shutil.which("node")
with subprocess.Popen(["teahouse-server", "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
    try:
        address = re.search(rb"ws://(.*)/ws", server.stdout.readline())[1].decode()
        for path in ("/", "/admin"):
            connection = HTTPConnection(address, timeout=30)
            connection.request("GET", path)
            response = connection.getresponse()
            script = re.search(rb"<script[^>]*>(.*)</script>", response.read(), re.DOTALL)[1]
            digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
            assert f"'sha256-{digest}'" in response.headers["Content-Security-Policy"]
    finally:
        server.terminate()
