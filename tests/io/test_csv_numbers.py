import numpy as np

from torsiograph.io import csv_tables
from torsiograph.io.csv_tables import write_csv


def test_numbers_are_written_as_printf_writes_them(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_tables, "_CELLS_AT_ONCE", 1000)
    random, powers = np.random.default_rng(0), 10.0 ** np.arange(-320, 309)
    values = np.hstack(
        [
            [0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 5e-324, 1.797e308],
            [9.9999999996, 9999999999.6, 0.000099999999999],
            *(powers, -np.nextafter(powers, 0)),
            random.normal(size=3000) * 10.0 ** random.integers(-8, 13, 3000),
            random.integers(1, 1 << 14, 1000) / 2.0 ** random.integers(24, size=1000),
        ]
    )
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)
    table = {"a": values, "b": values[::-1], "c": single, "d": values > 1, "e": values}
    write_csv(tmp_path / "table.csv", [table])
    expected = [
        f"{a:.10g},{b:.10g},{c:.7g},{str(d).lower()},{e:.10g}".replace("nan", "")
        for a, b, c, d, e in zip(*table.values(), strict=True)
    ]
    assert (tmp_path / "table.csv").read_text().splitlines() == ["a,b,c,d,e", *expected]
