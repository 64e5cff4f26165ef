"""The prover's verdicts on small random projects, against a search of all their states."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from tests.proofs.support import built, verdicts, written  # isort: split

from plc.frontend import loader
from plc.proofs.inquiry import Inquiry
from plc.proofs.search import Search
from tests.proofs.exhaustive import Fact, random_diagram, random_text, reached
from tests.proofs.trials import chances

makers = pytest.mark.parametrize("make", [random_text, random_diagram])
SECONDS, BLIND_SECONDS = 20, 0.25


def build_of(sample, folder):
    paths = [written(folder, text, name) for name, text in sample.files.items()]
    return built(paths[0])


def assert_blindness_proves_no_more(found, build, **flags):
    """A run that breaks a claim mostly turns up before any proof is tried, which would hide a wrong one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Inquiry, "_take", lambda *arguments, **options: False)
        patch.setattr(Search, "samples", lambda self: (0, {}))
        broken = {each.claim.title for each in found if each.status.value == "violated"}
        blind = verdicts(build, timeout=BLIND_SECONDS, **flags) if broken else []
        assert not [each.claim.title for each in blind if each.claim.title in broken and each.status.value == "proved"]


class Tally(Counter):
    def judge(self, sample, scans, verdict, is_hit):
        """`is_hit` is about the memories after a scan."""
        first = next((each[0] for each in scans if each and is_hit(each[1])), None)
        status, where = verdict.status.value, f"{verdict.claim.title}\n{''.join(sample.files.values())}"
        self[status] += 1
        if first:
            assert status != "proved", where
            assert not verdict.witness or verdict.witness.scans >= first, where
            self["longer"] += bool(verdict.witness and verdict.witness.scans > first)
        elif None not in scans:
            assert status != "violated", where
        else:
            self["not searched to the end"] += 1

    def assert_telling(self):
        print(dict(self))
        total = self["proved"] + self["violated"] + self["unknown"]
        assert min(self["proved"], self["violated"]) >= total / 25, self
        assert max(self["unknown"], self["longer"]) <= total / 10, self
        assert self["not searched to the end"] <= total / 3, self


@makers
def test_a_check_is_proved_only_if_no_run_breaks_it(make, tmp_path):
    tally = Tally()
    for chance in chances(make.__name__, 4):
        sample = make(chance)
        build, facts = build_of(sample, tmp_path), [Fact(chance, sample, chance.choice((2, 2, 3))) for _ in range(6)]
        # Since `a` is free, any run can go on under this assumption, unless the program sets `a` itself.
        barred = [Fact(chance, replace(sample, flags=sample.flags[3:], polled=[]), 1)] * (chance.random() < 0.3)
        for fact in barred:
            fact.parts.append(("a", None, True))

        def is_allowed(memories, barred=barred, program=build.program):
            return not any(fact.holds(program, memories[0]) for fact in barred)

        scans, assumed = list(reached(sample, [build], is_allowed)), [f"NOT ({fact})" for fact in barred]
        found = verdicts(build, never=list(map(str, facts)), assume=assumed, timeout=SECONDS)
        for fact, verdict in zip(facts, found, strict=True):
            tally.judge(sample, scans, verdict, lambda after, fact=fact, own=build.program: fact.holds(own, after[0]))
        broken = [str(fact) for fact, verdict in zip(facts, found, strict=True) if verdict.witness]
        assert_blindness_proves_no_more(found, build, never=broken[:2], assume=assumed)
    tally.assert_telling()


@makers
def test_two_programs_are_the_same_only_if_no_run_tells_them_apart(make, tmp_path):
    tally = Tally()
    for chance in chances(f"same {make.__name__}", 4):
        seed = chance.random()
        samples = [make(random.Random(seed), twist) for twist in (None, chance)]
        builds = [build_of(sample, tmp_path / name) for sample, name in zip(samples, "ab", strict=True)]
        scans = list(reached(samples[0], builds))
        found = verdicts(builds[0], same_as=builds[1], timeout=SECONDS)
        assert_blindness_proves_no_more(found, builds[0], same_as=builds[1])
        for verdict in found:
            tags = [build.program.signal(verdict.claim.name) for build in builds]

            def differs(after, tags=tags):
                return len({(tag.read(each), tag.quality(each)) for tag, each in zip(tags, after, strict=True)}) > 1

            tally.judge(samples[1], scans, verdict, differs)
    tally.assert_telling()


def test_a_hazard_is_ruled_out_only_if_no_run_meets_it(tmp_path):
    tally = Tally()
    for chance in chances("lint", 3):
        sample = random_text(chance)
        build = build_of(sample, tmp_path)
        noting = loader.build(replace(build.program.sources, notes_hazards=True))
        scans, found = list(reached(sample, [noting])), verdicts(build, lint=True, timeout=SECONDS)
        hazards = [each for each in found if each.claim.kind.value == "never"]
        for hazard, verdict in zip(noting.program.hazards, hazards, strict=True):
            tally.judge(sample, scans, verdict, lambda after, flag=hazard.flag: after[0][flag])
        for verdict in (each for each in found if each.claim.name in sample.outputs):
            tag = noting.program.signal(verdict.claim.name)
            first = {tag.read(each[1][0]) for each in scans if each and each[0] == 1}
            later = {tag.read(each[1][0]) for each in scans if each}
            assert verdict.status.value != "violated" or later == first
            assert verdict.status.value != "proved" or len(later) > 1 or None in scans
    tally.assert_telling()
