"""The schemas explain exactly what results write, and docs/tables.md follows them."""

from fnmatch import fnmatchcase

import pytest

import torsiograph as tg
from scripts.table_page import PAGE, page
from tests.support.complexes import BENZENE, beside_bpti, ligand, saved, with_bpti
from tests.support.data import example
from torsiograph import registry
from torsiograph.model.labels import LABEL_COLUMNS
from torsiograph.model.schema import ENDINGS


@pytest.fixture(scope="module")
def written(oxidized, reduced, tmp_path_factory):
    """For each kind and table, the columns of every way of making it."""
    groups = tmp_path_factory.mktemp("schemas") / "groups.csv"
    groups.write_text("residue,label,group\n5-20,,first\n30-40,,second\n15,P1,\n")
    a, b = (
        tg.read_angles(each, select="first,second", labels=groups) for each in (oxidized, reduced)
    )
    networks = tg.network(a, details=True), tg.network(b)
    informations = tg.information(a), tg.information(b)
    segments = tg.segments(a), tg.segments(b)
    whole = tg.information(oxidized.angles)  # has enough pairs for the regression
    change = tg.compare(*networks, a.take(frames=slice(400)), names=["a", "b", "short"])
    results = [
        a,
        networks[0],
        whole,
        informations[0],
        segments[0],
        tg.binning(tg.read_angles(a, select="A:5-7")),
    ]
    results += [change, tg.compare(*informations), tg.pool(whole, informations[1])]
    results += [tg.pool(*segments), tg.conformations(a), tg.network(a, features="rotamers")]
    more = tg.read_angles(*example("oxidized"), select="A:5-8", include="omega", stride=4)
    results += [more, tg.network(more), tg.information(more)]
    for source in networks[0], change, [networks[0], tg.network(a, features="contacts")]:
        results += [tg.hubs(source), tg.communities(source), tg.paths(source, "A:12", "A:36")]
    rows, points = with_bpti(beside_bpti(ligand(BENZENE)), 300)
    bound = tg.read_angles(*saved(groups, rows, points), include="ligands", select="A:18-35,LIG")
    results.append(tg.paths(tg.network(bound), "LIG", "A:25"))
    found = {kind: {} for kind in registry.KINDS}
    for result in results:
        for name, table in result.tables.items():
            found[result.kind].setdefault(name, set()).update(table)
    return found


@pytest.mark.parametrize("kind", registry.KINDS)
def test_every_written_column_has_a_meaning(written, kind):
    schema = registry.result_class(kind).schema
    assert written[kind].keys() == schema.keys()
    for name, columns in written[kind].items():
        unknown = [each for each in columns if not schema[name].column(each)]
        assert not [each for each in unknown if not LABEL_COLUMNS.column(each)], name


@pytest.mark.parametrize("kind", registry.KINDS)
def test_every_explained_column_is_written(written, kind):
    for name, table in registry.result_class(kind).schema.items():
        columns = written[kind][name]
        stems = {each.removesuffix(ending) for each in columns for ending in ("", *ENDINGS)}
        unused = [p for p in table.columns if not any(fnmatchcase(each, p) for each in stems)]
        assert not unused, name


def test_a_derived_column_keeps_its_unit_but_a_rate_has_none():
    residues = tg.Comparison.schema["residues"]
    assert residues.column("rmsf_change").unit == "Å"
    assert residues.column("rmsf_change_q").unit == ""


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run scripts/tables."
