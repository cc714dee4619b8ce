"""Wine 8 lacks an ioctl that trio uses to see past layered sockets. Wine has none to see past."""

import importlib.abc
import importlib.machinery
import sys


class PatchTrio(importlib.abc.MetaPathFinder):
    """Only when trio is imported, since some tests check that it is not."""

    def find_spec(self, name, path, target=None):
        if name != "trio._core._io_windows":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_patch(module):
            load(module)
            underlying = module._get_underlying_socket
            module._get_underlying_socket = lambda sock, which=None: underlying(sock)

        spec.loader.exec_module = load_and_patch
        return spec


sys.meta_path.insert(0, PatchTrio())
