import pytest

from reproduce.planning.settings import ROOT, SettingsError, load, panels


@pytest.fixture(autouse=True)
def no_mirror(monkeypatch):
    monkeypatch.delenv("SHIFTCERT_DATA_MIRROR", raising=False)


def test_the_default_is_the_full_reproduction_without_wandb():
    settings = load({})
    assert (settings["scale"], settings["wandb"], settings["skip"]) == ("paper", "off", [])


@pytest.mark.parametrize("scale", ["demo", "laptop", "paper"])
def test_every_scale_fills_every_figure_that_has_panels(scale):
    expected = {f"fig{number:02}" for number in (1, 2, 3, 4, 6, 7, 8, 9, 10, 11)}
    assert set(panels(load({"scale": scale}))) >= expected


def test_skipping_a_data_set_removes_just_its_panels():
    settings = load({"skip": "imagenet, yelp"})
    shown = {settings["models"][name]["dataset"] for name in panels(settings)["fig01"]}
    assert shown == {"cifar10", "snli"}


@pytest.mark.parametrize("scale", ["demo", "laptop"])
def test_a_scale_may_skip_a_data_set_that_only_the_full_run_has(scale):
    assert panels(load({"scale": scale, "skip": "imagenet_pair"})) == panels(load({"scale": scale}))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"sead": 1}, "unknown key 'sead'; did you mean 'seed'"),
        ({"scale": "huge"}, "scale: .*'huge'.*demo, laptop, paper"),
        ({"confidence": 99}, "confidence: 99 is greater than"),
        ({"device": "gpu"}, "device: 'gpu' is not one of"),
        ({"imagenet": {"val": "x"}}, "imagenet: unknown key 'val'"),
        ({"skip": "imagnet"}, "skip: unknown data set 'imagnet'; did you mean 'imagenet'"),
        ({"mirror": "/no/such/folder"}, "mirror: /no/such/folder is not a folder"),
        ({"datasets": {"yelp": {"titel": "x"}}}, "datasets.yelp: unknown key 'titel'"),
        ({"datasets": {"mnist": {"sources": ["mnst"]}}}, "datasets.mnist: unknown source 'mnst'"),
        ({"datasets": {"mnist": {"reader": "mnst"}}}, "datasets.mnist: unknown reader 'mnst'"),
        ({"scale": "rehearsal", "datasets": {"yelp": {"sources": ["x"]}}}, "unknown source 'x'"),
        ({"models": {"yelp_bert": {"figures": ["fig04"]}}}, "yelp has no flipped split"),
        ({"gp": {"nonsense": 1}}, "gp: unknown key 'nonsense'"),
        ({"experiments": {"nonsense": 1}}, "experiments: unknown key 'nonsense'"),
    ],
)
def test_bad_settings_name_their_cause(overrides, message):
    with pytest.raises(SettingsError, match=message):
        load(overrides)


@pytest.mark.parametrize("seeds", [[4, 2], ["4", "2"], "4, 2"])
def test_the_first_of_several_seeds_is_the_seed(seeds):
    loaded = load({"scale": "demo", "seeds": seeds})
    assert (loaded["seed"], loaded["seeds"]) == (4, [4, 2])


@pytest.mark.parametrize("seeds", [[1, "1"], [-1], "0..2", [0.5]])
def test_seeds_are_distinct_whole_numbers(seeds):
    with pytest.raises(SettingsError, match=r"^seeds"):
        load({"scale": "demo", "seeds": seeds})


def test_an_entry_under_another_scales_name_is_told_this_scales():
    with pytest.raises(SettingsError, match="did you mean 'snli_deberta_small'"):
        load({"scale": "laptop", "models": {"snli_deberta": {"predictions": "snli.csv"}}})


def test_a_config_file_without_the_optional_keys_gets_their_defaults(tmp_path, monkeypatch):
    shipped = load({})
    lines = (ROOT / "config.yaml").read_text().splitlines()
    kept = [line for line in lines if not line.startswith(("seeds", "deterministic", "retrain"))]
    (tmp_path / "config.yaml").write_text("\n".join(kept))
    (tmp_path / "workflow").symlink_to(ROOT / "workflow")
    monkeypatch.setattr("reproduce.planning.settings.ROOT", tmp_path)
    assert load({}) == shipped
