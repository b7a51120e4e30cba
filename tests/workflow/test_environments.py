import pytest
import yaml

from reproduce.planning.settings import ROOT


@pytest.mark.parametrize("name", ["analysis", "data", "torch"])
def test_an_environment_holds_exact_versions_and_those_of_the_lock_file(name):
    *from_conda, from_pip = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"]
    assert {package.split("=")[0] for package in from_conda if "." in package} == {"python", "pip"}
    locked = {line.split()[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert {line.split()[0] for line in from_pip["pip"]} <= locked, "run `make lock`"
