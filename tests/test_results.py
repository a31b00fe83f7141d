import json

import numpy as np

import shatterkit as sk


def test_numpy_scalars_keep_their_type_in_json():
    """As text, a false `agrees` would be "False", which every reader takes for true."""
    compared = sk.benchmark("thresholds", [1, 2], against=lambda points: np.int64(4))
    assert json.dumps(compared.to_json()["agrees"]) == "false"
    assert json.dumps(sk.rademacher("thresholds", [1, 2], draws=5, seed=np.int64(1)).to_json()["seed"]) == "1"


def test_a_notebook_shows_a_table_in_which_names_stay_text():
    page = sk.vc_dimension(sk.Family.from_sets([[], ["<b>"]]))._repr_html_()
    assert "<tr><td>0</td><td>&lt;b&gt;</td></tr>" in page
    assert "<b>" not in page
