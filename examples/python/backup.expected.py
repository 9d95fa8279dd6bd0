"""Copies a file, if there is one."""

import os
import shutil
from pathlib import Path


def backup(name, folder):
    if not Path(folder).is_dir():  # made on first use
        os.mkdir(folder)
    if Path(name).is_file():
        shutil.copy(name, folder)
    return f"copied: {Path(folder + '/' + name).exists()}"
