"""The generated graph that the example networks train on."""

import subprocess
import sys

from support.tool import CHECKOUT


def write_communities(folder, nodes):
    generator = CHECKOUT / "examples" / "gcn" / "make_communities.py"
    subprocess.run([sys.executable, generator, folder, f"--nodes={nodes}"], check=True)
    return folder
