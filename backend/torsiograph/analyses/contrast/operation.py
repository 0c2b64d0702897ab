from pathlib import Path
from typing import Annotated

from torsiograph.errors import ArgumentError
from torsiograph.operations.declaring import Argument, Option, Outcome, operation

_FORMATS = ((".png", "Picture"), (".svg", "Vector drawing"), (".pdf", "PDF"))


@operation(title="Networks side by side")
def contrast(
    results: Annotated[
        tuple[Path, ...],
        Argument("networks of one protein", metavar="RESULT", role="result", title="Networks"),
    ],
    output: Annotated[
        Path,
        Option("the figure to write", flag="-o", metavar="FILE", role="file", formats=_FORMATS),
    ],
    overwrite: Annotated[bool, Option("replace the file if it exists")] = False,
) -> Outcome:
    """Draw networks of one protein over its contact map, with how far replicates agree."""
    from torsiograph.analyses.compare.compute import names_for
    from torsiograph.analyses.contrast.figure import draw
    from torsiograph.analyses.contrast.panels import panels_of
    from torsiograph.io import atomic
    from torsiograph.io.output_files import check_file
    from torsiograph.io.results.folders import read_folder
    from torsiograph.presenting.gallery import saved

    if (ending := output.suffix.lower()) not in dict(_FORMATS):
        raise ArgumentError(f"Cannot draw {output}. End its name in {', '.join(dict(_FORMATS))}.")
    check_file(output, overwrite)
    panels = panels_of(list(map(read_folder, results)), names_for(results))
    with atomic.replacing(output) as draft:
        draft.write_bytes(saved(draw(panels), ending[1:]))
    return Outcome([*map(str, panels), f"Wrote {output}."], {"file": str(output.resolve())})
