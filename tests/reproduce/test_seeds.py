import numpy as np

from reproduce.seeds import seed_for


def test_seeds_purposes_and_indices_do_not_collide():
    seeds = {seed_for(s, purpose, i) for s in range(20) for purpose in "ab" for i in range(20)}
    assert len(seeds) == 800
    assert all(0 <= seed < 2**32 for seed in seeds)


def test_a_seed_is_the_same_in_every_process_and_release():
    # printf '[0, "split", 3]' | sha256sum
    assert seed_for(0, "split", 3) == seed_for(0, "split", np.int64(3)) == 0xC1D7B6A1
