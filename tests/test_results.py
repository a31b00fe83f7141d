import json

import numpy as np

import shatterkit as sk


def test_numpy_scalars_keep_their_type_in_json():
    """As text, a false `agrees` would be "False", which every reader takes for true."""
    compared = sk.benchmark("thresholds", [1, 2], against=lambda points: np.int64(4))
    assert json.dumps(compared.to_json()["agrees"]) == "false"
    assert json.dumps(sk.rademacher("thresholds", [1, 2], draws=5, seed=np.int64(1)).to_json()["seed"]) == "1"
