import pytest

from torsiograph import resources


@pytest.fixture
def cgroup(tmp_path, monkeypatch):
    def limit(membership, files):
        (tmp_path / "own").write_text(membership)
        monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "own")
        monkeypatch.setattr(resources, "_CGROUP_ROOT", tmp_path)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return limit


def test_limits_of_an_enclosing_control_group(cgroup):
    files = {"job/step/memory.max": "max", "job/memory.max": "5000", "job/cpu.max": "50000 100000"}
    cgroup("0::/job/step\n", files | {"cpu.max": "max 100000"})
    assert (resources.cores(), resources.memory()) == (1, 5000)


def test_limits_of_the_older_control_groups(cgroup):
    files = {"memory/memory.limit_in_bytes": "7000", "cpu,cpuacct/cpu.cfs_period_us": "100"}
    cgroup(
        "4:memory:/docker/a\n3:cpu,cpuacct:/a\n", files | {"cpu,cpuacct/cpu.cfs_quota_us": "100"}
    )
    assert (resources.cores(), resources.memory()) == (1, 7000)


def test_slurms_grant(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "300")
    assert (resources.cores(), resources.memory()) == (1, 300 << 20)
