import numpy as np

from reproduce.models.digit_collection import block_counts


def test_ink_is_scaled_to_the_full_height_centred_and_counted():
    image = np.zeros((1, 28, 28, 1), np.uint8)
    image[0, 3:19, 2:6] = 255  # a bar of 16 by 4 pixels becomes one of 32 by 8
    assert block_counts(image).reshape(8, 8).tolist() == [[0, 0, 0, 16, 16, 0, 0, 0]] * 8
