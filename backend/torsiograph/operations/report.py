from pathlib import Path
from typing import Annotated

from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import Labels, ResultFolder, label_lines, labelled


@operation(title="Report in a browser")
def report(
    result: ResultFolder,
    output: Annotated[
        Path | None,
        Option(
            "the file to write, in place of RESULT/report.html",
            flag="-o",
            metavar="FILE",
            role="file",
        ),
    ] = None,
    overwrite: Annotated[bool, Option("replace that file if it exists")] = False,
    labels: Labels = None,
) -> Outcome:
    """Write one HTML file that shows a result, to open in a browser or send to a colleague."""
    from torsiograph.io.results.folders import read_folder
    from torsiograph.presenting.report.page import write_report

    # The folder's own report is derived from it, so it is always made afresh.
    file = output or result / "report.html"
    shown = labelled(read_folder(result), labels)
    drawn_in = None if labels else result  # its figures have its own labels
    write_report(shown, file, overwrite=overwrite or output is None, folder=drawn_in)
    lines = [*label_lines(shown, labels), f"Wrote {file}. Open it in a browser."]
    return Outcome(lines, {"file": str(file.resolve())})
