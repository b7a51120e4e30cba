"""Install conda from conda-forge into a folder, changing nothing outside it but a package cache."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str) -> None:
    specs = ["conda=26.3.2", "python=3.11"]
    packages = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=sys.stderr.isatty())


asyncio.run(main(sys.argv[1]))
