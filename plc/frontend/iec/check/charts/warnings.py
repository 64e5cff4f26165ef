"""Warns of steps that cannot be reached, of simultaneous branches that do not pair up, and of matiec's habits."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import combinations

from plc.frontend.iec import codes
from plc.frontend.iec.check.charts.matiec_habits import habit_warnings
from plc.frontend.iec.check.charts.token_game import play
from plc.frontend.iec.check.scope import Environment
from plc.frontend.iec.typed.chart_descriptions import chart_of
from plc.model.diagnostics import Problem
from plc.model.program.chart_networks import Clash, Network, are_exclusive, depth_of, networks_of
from plc.model.program.charts import Chart, ChartTransition

_MOST_NAMED = 10  # steps or clashes of one network
_MOST_PAIRED = 50  # sources of one join


def warn_of_charts(environment: Environment) -> None:
    """Call it once all that runs has been checked, and has no errors."""
    for record in dict.fromkeys(record for record, _ in environment.program.code()):
        if chart := chart_of(record):
            written = {each.name for each in record.stored if each in environment.written_steps}
            for problem in _warnings(chart, written):
                environment.report.record(problem)
            for problem in habit_warnings(chart) if environment.program.dialect.transitions_come_first else ():
                environment.report.record(problem)


def _warnings(chart: Chart, written: Container[str]) -> Iterator[Problem]:
    """Nothing can be said of a network in which the program itself sets a step, one of `written`."""
    for network in networks_of(chart):
        if not any(step.name in written for step in network.steps):
            yield from _unreachable(chart, network)
            if network.clashes and (problem := _unpaired(network)):
                yield problem


def _unreachable(chart: Chart, network: Network) -> Iterator[Problem]:
    targets = {target for transition in network.transitions for target in transition.targets}
    lost = [step for step in network.steps if step.name not in network.branches]
    for step in sorted(lost, key=lambda each: each.name in targets)[:_MOST_NAMED]:
        why = "only steps that cannot be reached lead to it" if step.name in targets else "no transition leads to it"
        message = f"the step {step.name} of {chart.pou} can never become active: {why}"
        yield Problem(codes.UNREACHABLE_STEP, message, step.span.start, "Add a transition to it, or remove it.")


def _unpaired(network: Network) -> Problem | None:
    """One for a network, since the first fault confuses all that follows it."""
    outcome, first = play(network), _root_clash(network)
    culprit = outcome.doubles or next(iter(outcome.dead), outcome.stuck)
    if outcome.is_cut_short and not culprit and _is_plainly_wrong(network, first):
        culprit = first.transition
    if culprit is None:
        return None
    if problem := _started_twice(network, first):
        return problem
    if first.step:
        return _met_wrongly(network, first)
    if pair := _exclusive_sources(network, first.transition):
        message = f"this transition waits for both {pair[0]} and {pair[1]}, which are not in simultaneous branches"
        return _warning(first.transition, message, "Close a selection with one transition for each of its branches.")
    fate = "can activate a step that is active already" if outcome.doubles else "can be left waiting for ever"
    message = f"the simultaneous branches before this transition do not pair up, so it {fate}"
    return _warning(culprit, message, "Close each TO (a, b) with one FROM (a, b).")


def _started_twice(network: Network, clash: Clash) -> Problem | None:
    """Several initial steps count as simultaneous branches, though nobody has drawn any."""
    initial, meeting = (
        [step for step in network.steps if step.is_initial],
        (network.branches.get(clash.step), clash.brings),
    )
    if len(initial) < 2 or not all(each and each.fork == set(network.initial) for each in meeting):
        return None
    firsts = {name for each in meeting if each for name in each.firsts}
    if len(started := [step for step in initial if step.name in firsts]) < 2:
        return None
    one, other, *_ = started
    message = f"{one.name} and {other.name} are two initial steps in one sequence, so it starts with two tokens"
    return Problem(codes.UNPAIRED_BRANCHES, message, other.span.start, "Declare one of them as a plain STEP.")


def _root_clash(network: Network) -> Clash:
    """A jump that gets to a step before the proper way misplaces all after it, so the first clash may be an echo."""
    first = network.clashes[0]
    for clash in (each for each in network.clashes[:_MOST_NAMED] if each.step):
        known, brought = depth_of(network.branches[clash.step]), depth_of(clash.brings)
        if first.step and known > brought and len(clash.transition.sources) > 1:
            return clash  # a jump out has got ahead of this join
        if not first.step and known < brought and _next_join(network, clash.step) is first.transition:
            return clash  # a jump in has got ahead of this branch
    return first


def _exclusive_sources(network: Network, join: ChartTransition) -> tuple[str, str] | None:
    pairs = combinations(join.sources[:_MOST_PAIRED], 2)
    return next((pair for pair in pairs if are_exclusive(*(network.branches[name] for name in pair))), None)


def _is_plainly_wrong(network: Network, clash: Clash) -> bool:
    """Correct charts clash only where branches wait for one another, or where two forks lead to the same steps."""
    if any(each.sources[1:] and each.targets[1:] for each in network.transitions):
        return False
    if not all(each.step or _exclusive_sources(network, each.transition) for each in network.clashes):
        return False
    inner, outer = sorted((network.branches.get(clash.step), clash.brings), key=depth_of, reverse=True)
    while inner and inner.depth > depth_of(outer):
        inner = inner.outer
    return (inner and inner.fork) == (outer and outer.fork)


def _met_wrongly(network: Network, clash: Clash) -> Problem:
    step, known = clash.step, network.branches[clash.step]
    if depth_of(known) == depth_of(clash.brings):
        message = (
            f"simultaneous branches meet at {step} as the branches of a selection do, so each brings its own token"
        )
        return _warning(clash.transition, message, "Close them with one transition, as in FROM (a, b) TO c.")
    # One transition reaches the step from inside a branch, and one from outside. What follows tells which is wrong.
    was_inside = depth_of(known) > depth_of(clash.brings)
    earlier, join = network.reached_by.get(step), _next_join(network, step)
    inner, outer = (earlier, clash.transition) if was_inside else (clash.transition, earlier)
    join_fits = not any(each.transition is join for each in network.clashes)
    if outer and (inner is None or (join and join_fits == was_inside)):
        message = f"this transition to {step} enters one simultaneous branch, and not the branches beside it"
        return _warning(outer, message, "Enter all the branches at once, as in TO (a, b).")
    assert inner is not None
    message = (
        f"this transition from {inner.sources[0]} to {step} leaves a simultaneous branch, "
        "while the branches beside it stay active"
    )
    return _warning(inner, message, "Leave all the branches at once, as in FROM (a, b) TO c.")


def _next_join(network: Network, step: str) -> ChartTransition | None:
    """That ends the branch which the step is taken to lie in."""
    branch, waiting, seen = network.branches[step], [step], {step}
    exits: dict[str, list[ChartTransition]] = {}
    for transition in network.transitions:
        for source in transition.sources:
            exits.setdefault(source, []).append(transition)
    while waiting:
        for transition in exits.get(waiting.pop(), ()):
            if len(transition.sources) > 1:
                return transition
            later = [name for name in transition.targets if network.branches.get(name) is branch and name not in seen]
            seen.update(later)
            waiting += later
    return None


def _warning(transition: ChartTransition, message: str, hint: str) -> Problem:
    return Problem(codes.UNPAIRED_BRANCHES, message, transition.span.start, hint)
