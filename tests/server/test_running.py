import io
import shutil

import mdtraj
import numpy as np
import pytest
from PIL import Image

import torsiograph as tg
from tests.support import data
from tests.support.backends import register, table_of
from torsiograph.errors import ArgumentError, CancelledError, InputError, StorageError
from torsiograph.io.output_files import check_file
from torsiograph.messages import option
from torsiograph.runtime import progress
from torsiograph.server.protocol import ExpiredError, ProtocolError
from torsiograph.server.workspace import Recent

TOPOLOGY, TRAJECTORIES = data.example("oxidized")


def upload(client, atoms, frames, chunk=300):
    handle = None
    for start in range(0, len(frames), chunk):
        part = frames[start : start + chunk].astype("<f4").tobytes()
        handle = client.request("upload", part, atoms=atoms, frames=handle).body["frames"]
    return handle


def test_a_served_network_equals_a_local_one(client, oxidized, tmp_path):
    outcome = client.network(TOPOLOGY, *TRAJECTORIES, output=tmp_path / "net", no_figures="true")
    # BLAS rounds differently on another number of threads.
    served = tg.load(outcome.data["result"]).matrix
    np.testing.assert_allclose(served, oxidized.matrix, rtol=1e-4, atol=1e-3)
    with pytest.raises(StorageError, match="already exists"):
        client.network(TOPOLOGY, TRAJECTORIES, output=tmp_path / "net")


def test_with_no_output_a_result_gets_a_free_visible_folder(client, tmp_path):
    (tmp_path / "my protein.v2.pdb").symlink_to(TOPOLOGY)
    arguments = {"topology": "my protein.v2.pdb", "no_figures": True}
    for name in "my_protein-angles", "my_protein-angles-2":
        body = client.request(
            "run", operation="angles", arguments=arguments, directory=tmp_path
        ).body
        assert body["data"]["result"] == str(tmp_path / "torsiograph-results" / name)
        assert f"Saved in {body['data']['result']}" in body["lines"]


def test_only_served_operations_and_arguments_are_offered(client, tmp_path):
    assert not client.operations.keys() & {"serve", "install"}
    parameters = {each["name"]: each for each in client.operations["network"]["parameters"]}
    assert "scheduler" not in parameters
    assert parameters["estimator"]["choices"] == ["auto", "pinv", "regularized"]
    types = [parameters[name]["type"] for name in ("trajectories", "stop", "join", "select")]
    assert types == ["path", "integer", "flag", "text"]
    with pytest.raises(ArgumentError, match="does not offer 'serve'"):
        client.run("serve")
    with pytest.raises(ArgumentError, match="command line only"):
        client.network(TOPOLOGY, output=tmp_path / "net", scheduler="no address")


def test_operations_say_what_they_take_and_give(client):
    assert {name: (it["takes"], it["gives"]) for name, it in client.operations.items()}.items() >= {
        "network": ("frames", "result"),
        "compare": ("results", "result"),
        "pool": ("results", "result"),
        "hubs": ("result", "result"),
        "export": ("result", "file"),
        "demo": ("nothing", "result"),
        "disulfide scan": ("structure", "listing"),
        "disulfide form": ("structure", "structure"),
        "wait": ("nothing", "listing"),
    }.items()


def test_sentences_keep_their_parts(client, saved, tmp_path):
    [line] = client.export(saved, output=tmp_path / "edges.csv").lines
    assert line.mentions == [option("table")]
    with pytest.raises(StorageError) as remote:
        client.export(saved, output=tmp_path / "edges.csv")
    with pytest.raises(StorageError) as local:
        check_file(tmp_path / "edges.csv", overwrite=False)
    assert remote.value.message.parts == local.value.message.parts
    assert option("overwrite") in remote.value.message.parts


def test_an_interrupted_client_cancels_its_job(client, tmp_path):
    def stop(*_):
        raise CancelledError

    with progress.listening(stop), pytest.raises(CancelledError):
        client.wait(tmp_path / "never")
    assert client.wait(tmp_path).lines == ["It is there."]


def test_uploaded_frames_give_the_network_of_their_files(client, tmp_path):
    atoms = register(client, *table_of(TOPOLOGY), name="bpti")
    runs = [10 * mdtraj.load(each, top=TOPOLOGY).xyz for each in TRAJECTORIES[:2]]
    settings = {"select": "A:5-30", "stride": 2}
    request = {
        "operation": "network",
        "arguments": {**settings, "no_figures": True},
        "frames": [upload(client, atoms, run) for run in runs],
        "directory": tmp_path,
    }
    client.request("run", **request)
    served = tg.load(tmp_path / "torsiograph-results" / "bpti-network")
    local = tg.network(tg.read_angles(TOPOLOGY, TRAJECTORIES[:2], **settings))
    assert served.labels == local.labels
    assert served.summary["inputs"]["topology"] == "bpti"
    np.testing.assert_allclose(served.matrix, local.matrix, rtol=1e-2, atol=0.05)
    with pytest.raises(ExpiredError):
        client.request("run", **request)


def test_frames_that_do_not_fit_are_refused(client, tmp_path):
    columns, points = table_of(TOPOLOGY)
    atoms = register(client, columns, points)
    with pytest.raises(ProtocolError, match="bytes"):
        client.request("upload", bytes(100), atoms=atoms)
    fewer = register(client, {key: each[:90] for key, each in columns.items()}, points[:90])
    frames = [upload(client, atoms, points[None]), upload(client, fewer, points[None, :90])]
    with pytest.raises(InputError, match="not replicates"):
        client.request("run", operation="network", frames=frames, directory=tmp_path)


def test_an_open_result_has_its_words_structure_and_figures(client, saved, oxidized):
    opened = client.request("open", result=saved.name, directory=saved.parent).body
    assert (opened["result"], opened["findings"]) == (str(saved), oxidized.findings)
    assert opened["summary"]["estimator"] == oxidized.summary["estimator"]
    assert "strength" in opened["columns"]
    [text] = client.request("structure", result=saved).attachments
    assert text == (saved / "structure.pdb").read_bytes()
    name = opened["figures"][0]["name"]
    [image] = client.request("figure", result=saved, name=name, width=300, format="gif").attachments
    picture = Image.open(io.BytesIO(image))
    assert (picture.format, picture.width) == ("GIF", 300)
    with pytest.raises(ArgumentError, match="no figure"):
        client.request("figure", result=saved, name="../structure")


def test_a_replaced_result_is_read_again(client, oxidized, reduced, tmp_path):
    for result in oxidized, reduced:
        result.save(tmp_path / "net", overwrite=True, figures=False)
        assert client.request("open", result=tmp_path / "net").body["findings"] == result.findings


def test_the_least_recently_used_value_makes_room():
    recent = Recent(10)
    for key in "ab":
        recent.put(key, key, 4)
    recent.get("a")
    recent.put("c", "c", 4)
    assert [recent.get(key) for key in "abc"] == ["a", None, "c"]
    recent.put("d", "d", 99)
    assert [recent.get(key) for key in "acd"] == [None, None, "d"]


@pytest.mark.parametrize(
    ("foreign", "arguments", "count"), [(1, {}, 40), (1, {"start": 0}, 41), (0, {}, 40)]
)
def test_a_structure_before_its_trajectory_is_left_out(client, tmp_path, foreign, arguments, count):
    columns, points = table_of(TOPOLOGY)
    run = points + np.random.default_rng(0).normal(0, 0.02, (40, *points.shape))
    other = 10 * mdtraj.load_frame(TRAJECTORIES[0], 600, top=TOPOLOGY).xyz[:foreign]
    frames = [upload(client, register(client, columns, points), np.r_[other, run])]
    request = {"arguments": arguments, "frames": frames, "directory": tmp_path}
    angles = tg.load(client.request("run", operation="angles", **request).body["data"]["result"])
    assert angles.summary["frames"] == count
    assert any("first frame" in note for note in angles.notes) == (count < 40 + foreign)


def test_a_star_stands_for_files_in_the_order_of_their_numbers(client, tmp_path):
    (folder := tmp_path / "[runs]").mkdir()
    for number, run in zip((10, 2), TRAJECTORIES, strict=False):
        (folder / f"part{number}.xtc").write_bytes(run.read_bytes())
    outcome = client.angles(TOPOLOGY, [folder / "part*.xtc"], stop=5, output=tmp_path / "out")
    first, second = tg.load(outcome.data["result"]).summary["inputs"]["replicates"]
    assert first.endswith("part2.xtc") and second.endswith("part10.xtc")


@pytest.mark.parametrize("for_the_structure", [0, 1])
def test_a_viewers_frames_take_weights(client, tmp_path, for_the_structure):
    """With or without one for the structure that was loaded before them, and is left out."""
    columns, points = table_of(TOPOLOGY)
    run = points + np.random.default_rng(0).normal(0, 0.02, (40, *points.shape))
    other = 10 * mdtraj.load_frame(TRAJECTORIES[0], 600, top=TOPOLOGY).xyz
    mask = np.arange(40) % 3 > 0
    np.savetxt(tmp_path / "mask.txt", np.r_[[1] * for_the_structure, mask])
    frames = [upload(client, register(client, columns, points), np.r_[other, run])]
    request = {"arguments": {"weights": ["mask.txt"]}, "frames": frames, "directory": tmp_path}
    angles = tg.load(client.request("run", operation="angles", **request).body["data"]["result"])
    np.testing.assert_array_equal(angles.frame_numbers[0], np.flatnonzero(mask))


def test_results_of_namesake_files_go_by_their_folders(client, tmp_path):
    topology, runs = data.example("oxidized")
    names = []
    for state in "wild", "mutant", "wild":
        (tmp_path / state).mkdir(exist_ok=True)
        file = shutil.copy(topology, tmp_path / state / "md.pdb")
        arguments = {"topology": file, "trajectories": runs[:1], "stop": 20, "no_figures": True}
        answer = client.request("run", operation="angles", arguments=arguments, directory=tmp_path)
        names.append(answer.body["data"]["result"].rpartition("/")[2])
    assert names == ["md-angles", "mutant-md-angles", "md-angles-2"]
