"""Copies a file, if there is one."""

import os
import shutil


def backup(name, folder):
    if not os.path.isdir(folder):  # made on first use
        os.mkdir(folder)
    if os.path.isfile(name):
        shutil.copy(name, folder)
    return f"copied: {os.path.exists(folder + '/' + name)}"
