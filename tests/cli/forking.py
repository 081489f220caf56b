"""Runs each command that it is sent in a fork of itself, since importing takes far longer than most commands do."""

import gc
import os
import pickle
import runpy
import sys

import bot.cli  # noqa: F401

gc.freeze()
requests = os.fdopen(os.dup(0), "rb")
while requests.peek():
    argv, environment, folder, streams = pickle.load(requests)
    if not (child := os.fork()):
        for descriptor, path in enumerate(streams):
            os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(folder)
        sys.argv = argv
        runpy.run_path(argv[0], run_name="__main__")
        break
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
