"""`data`."""

from __future__ import annotations

from argparse import Namespace

from flint import ctx

from ..data.study import Study, members_of
from ..data.summary import Summary
from ..errors import BadInput, printable
from ..evidence.exhibits import Table
from ..report import folder, pages
from ..report.markdown import page
from ..report.tables import print_table
from ..svm.api import ridge_of
from .console import print_json, progress
from .file_options import load_dataset
from .loading import paper


def data(options: Namespace) -> int:
    C = None if options.C is None else 1 / ridge_of(options.C)
    if options.out:
        folder.check_writable(options.out, ["README.md", "results.json", "figure-1.svg"])
        folder.check_same_kind(options.out, "data")
    with progress() as say, ctx.workprec(4 * options.digits + 64):
        say(f"Reading {options.file}")
        dataset = load_dataset(options)
        if options.standardise:
            if not dataset.features:
                raise BadInput("--standardise needs features, not a Gram matrix")
            dataset.standardise()
        members = members_of(dataset, options.kernel, options.gram)
        study, theorems = (
            Study(dataset, members, C, options.digits, options.time_limit, say),
            paper("on_data"),
        )
        summary = Summary(options.file, study, *theorems.findings(study))
        content, sections = summary.as_json(), summary.sections()
        if options.out:
            figure = theorems.figure_1(study)
            shown = [*summary.sections(lambda formula: formula), ("Figure 1 for this data", figure)]
            files = {
                "README.md": page("data", name=options.file.name, sections=shown),
                "results.json": pages.as_file(content),
            }
            folder.save(options.out, files | dict(pages.figures(figure)))
    if options.json:
        print_json(content)
        return summary.exit_code
    for title, blocks in sections:
        print(f"{title}\n")
        for block in blocks:
            if isinstance(block, Table):
                print_table(block.header, [[printable(cell) for cell in row] for row in block.rows])
            else:
                print(printable(block))
        print()
    if options.out:
        print(f"Start reading at {options.out / 'README.md'}")
    return summary.exit_code
