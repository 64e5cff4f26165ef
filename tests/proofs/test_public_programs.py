"""Other people's programs: each question gets an answer, and no proof is at odds with the program's own trace."""

from tests.proofs.support import verdicts  # isort: skip

from plc.proofs.claims import Status
from tests.support import shared_folder
from tests.workloads.proof_targets import TracedProgram, traced_folders


def test_pairs_of_outputs_and_lint_are_decided_as_the_traces_allow():
    answers, agreements = [], {}
    for folder in traced_folders(shared_folder("plcopen"), shared_folder("sfc-il")):
        program = TracedProgram(folder)
        pairs, lint = program.pair_verdicts(60), program.lint_verdicts(60)
        answers += [verdict.status for verdict in (*pairs, *lint)]
        agreements |= {(program.name, title): agrees for title, agrees in program.against_trace(pairs, lint).items()}
    assert answers.count(Status.UNKNOWN) <= len(answers) / 10
    assert len(agreements) > 100
    assert [proof for proof, agrees in agreements.items() if not agrees] == []


def test_a_public_traffic_light_shows_both_greens_if_it_is_switched_off_for_the_wrong_scan():
    """Its selection branches do not exclude each other, so the chart then has two tokens."""
    project = shared_folder("sfc-il") / "sfc-beremiz-traffic-light" / "plc.xml"
    both = "GreenLight AND PedestrianGreenLight"
    (verdict,) = verdicts(project, never=both, timeout=200)
    assert verdict.status is Status.VIOLATED
    assert "SwitchButton := false" in [each.text for each in verdict.witness.inputs]
    assert [each.status for each in verdicts(project, never=both, assume="SwitchButton", timeout=200)] == [
        Status.PROVED
    ]
