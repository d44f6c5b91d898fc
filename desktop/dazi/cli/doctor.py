"""`dazi doctor`."""

from argparse import Namespace

from dazi.checkup import findings
from dazi.cli.terminal import tell
from dazi.errors import DaziError
from dazi.support import check_target, write_bundle


def check(options: Namespace) -> None:
    if options.bundle:
        check_target(options.bundle)
    found = []
    for finding in findings():
        print(finding, flush=True)
        found.append(finding)
    if options.bundle:
        write_bundle(options.bundle, found)
        tell(f"The support bundle is in {options.bundle}. It is plain text, so you can read it.")
    if any(finding.is_fault for finding in found):
        raise DaziError("Something does not work. The lines above say why.")
