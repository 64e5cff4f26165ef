"""One z3 solver, which takes terms and can be asked many questions in turn."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, TypeVar

import z3

from plc.backend.smt.encoding import Encoder, Expression, array_of, is_unmodelled
from plc.backend.smt.terms import UNSIGNED, Term, subterms, variable
from plc.model.datatypes import BOOL, Value

Result = TypeVar("Result")
# Work that pauses often, so that several searches can take turns in one thread.
Steps = Generator[None, None, Result]

_FIRST_SLICE = 0.25  # seconds
_MOST_MEGABYTES = 3000


class GaveUp(Exception):
    """z3 cannot answer, however long it is given."""


class Solver:
    """It leaves free the terms for which `is_free` holds, as if each were a variable of its own. That only adds
    solutions, so whatever it finds impossible is impossible."""

    def __init__(self, deadline: float, is_free: Callable[[Term], bool] = lambda term: False) -> None:
        """`deadline` is on the clock of `time.monotonic`."""
        self._deadline, self._is_free = deadline, is_free
        z3.Z3_global_param_set("memory_max_size", str(_MOST_MEGABYTES))
        z3.Z3_global_param_set("rewriter.hi_fp_unspecified", "true")  # no term depends on such a result
        settings = z3.Z3_mk_config()
        self._context = context = z3.Z3_mk_context(settings)
        z3.Z3_del_config(settings)
        self._handler = z3.Z3_set_error_handler(context, lambda context, error: None)  # the default ends the process
        self._encoder = Encoder(context)
        self._solver = self._new_solver()
        self._asserted: list[Expression] = []
        self._was_interrupted = False
        self._encoded: dict[Term, Expression] = {}
        self._unknowns: dict[Term, Expression] = {}  # the Boolean or the bits from which a term's value can be read
        self._declarations: dict[Term, Any] = {}  # of those
        self._true = self._encoder.make("true")
        self._literals: dict[Term, Expression] = {}
        self._facts_on_reals: list[Expression] = []
        self._assumed: Sequence[Term] = ()
        self._solution: Any = None
        self._switch: Term | None = None
        self._milliseconds = 0

    def __del__(self, release_solver: Any = z3.Z3_solver_dec_ref, delete: Any = z3.Z3_del_context) -> None:
        if hasattr(self, "_milliseconds") and z3 is not None:
            self._forget_solution()
            release_solver(self._context, self._solver)
            delete(self._context)

    def require(self, *facts: Term) -> None:
        for fact in facts:
            self._assert(self._expression(fact))

    def require_any(self, literals: Iterable[Term]) -> None:
        self._assert(self._encoder.join("or", list(map(self.literal, literals))))

    def for_one_question(self, literals: Iterable[Term]) -> Term:
        """Gives a switch. The next question may assume it, and then one of the literals must be true."""
        if self._switch:
            self._assert(self._encoder.make("not", self.literal(self._switch)))
        self._switch = variable(BOOL, "switch")
        off = self._encoder.make("not", self.literal(self._switch))
        self._assert(self._encoder.join("or", [off, *map(self.literal, literals)]))
        return self._switch

    def literal(self, term: Term) -> Expression:
        """Gives the BOOL a name in z3. Only then can a solution tell its value."""
        if (literal := self._literals.get(term)) is None:
            if term.name == "not":
                literal = self._encoder.make("not", self.literal(term.args[0]))
            else:
                expression = self._expression(term)
                if (literal := self._unknowns.get(term)) is None:
                    literal = self._unknowns[term] = self._encoder.unknown(None)
                    self._assert(self._encoder.make("eq", literal, expression))
            self._literals[term] = literal
        return literal

    def decide(self, assumed: Sequence[Term] = ()) -> Steps[bool]:
        """Whether there is a solution in which the assumed terms are true too."""
        seconds = _FIRST_SLICE
        while (answer := self.try_for(seconds, assumed)) is None:
            yield
            seconds *= 2
        yield
        return answer

    def try_for(self, seconds: float, assumed: Sequence[Term] = ()) -> bool | None:
        """As `decide`, but it gives None when the time is up."""
        context, solver = self._context, self._solver
        self._forget_solution()
        self._assumed = assumed
        try:
            literals = list(map(self.literal, assumed))
            self._lower_reals()
            self._limit_time(min(seconds, self._deadline - time.monotonic()))
            answer = z3.Z3_solver_check_assumptions(context, solver, len(literals), array_of(literals))
        except z3.Z3Exception as error:
            if "cancel" in str(error):
                self._was_interrupted = True
                return None
            raise GaveUp(str(error)) from None
        if answer != z3.Z3_L_UNDEF:
            return bool(answer == z3.Z3_L_TRUE)
        reason = z3.Z3_solver_get_reason_unknown(context, solver)
        if "giveup" in reason and self._was_interrupted:
            self._start_afresh()
        elif "memory" in reason or "giveup" in reason:
            raise GaveUp(reason)
        else:
            self._was_interrupted = True
        return None

    def value(self, term: Term) -> Value:
        """In the last solution, of a variable or a literal. None means that any value will do."""
        context = self._context
        if term.name == "not":
            return None if (value := self.value(term.args[0])) is None else not value
        if (unknown := self._unknowns.get(term)) is None:
            return None
        if self._solution is None:
            self._solution = z3.Z3_solver_get_model(context, self._solver)
            z3.Z3_model_inc_ref(context, self._solution)
        if (declaration := self._declarations.get(term)) is None:
            declaration = self._declarations[term] = z3.Z3_get_app_decl(context, unknown)
        found = z3.Z3_model_get_const_interp(context, self._solution, declaration)
        if not found:
            return None
        if term.is_boolean:
            return bool(found.value == self._true.value)
        bits = int(z3.Z3_get_numeral_string(context, found))
        return term.type.unpack(UNSIGNED[term.type.width].pack(bits))

    def core(self) -> list[Term]:
        """After a question with no solution: some of the assumed terms, which are enough to leave none."""
        context = self._context
        found = z3.Z3_solver_get_unsat_core(context, self._solver)
        z3.Z3_ast_vector_inc_ref(context, found)
        size = z3.Z3_ast_vector_size(context, found)
        addresses = {z3.Z3_ast_vector_get(context, found, index).value for index in range(size)}
        z3.Z3_ast_vector_dec_ref(context, found)
        return [term for term in self._assumed if self._literals[term].value in addresses]

    def _is_leaf(self, term: Term) -> bool:
        """Whether the encoding need not look inside the term."""
        return term in self._encoded or self._leaves_free(term)

    def _leaves_free(self, term: Term) -> bool:
        return term.name == "var" or (bool(term.args) and (is_unmodelled(term) or self._is_free(term)))

    def _expression(self, root: Term) -> Expression:
        encoded = self._encoded
        for term in () if root in encoded else subterms([root], self._is_leaf):
            if term not in encoded:
                encoded[term] = self._unknown(term) if self._leaves_free(term) else self._operation(term)
        return encoded[root]

    def _unknown(self, term: Term) -> Expression:
        value, self._unknowns[term], limits = self._encoder.free(term)
        for limit in limits:
            self._assert(limit)
        return value

    def _operation(self, term: Term) -> Expression:
        """The solver knows only bits. So each operation on reals is a fact of its own, which is lowered just once."""
        expression = self._encoder.encode(term, [self._encoded[arg] for arg in term.args])
        if not term.args or not (term.is_real or term.args[0].is_real):
            return expression
        result = self._unknown(term)
        self._facts_on_reals.append(self._encoder.make("eq", result, expression))
        return result

    def _lower_reals(self) -> None:
        if not self._facts_on_reals:
            return
        context = self._context
        goal = z3.Z3_mk_goal(context, False, False, False)
        z3.Z3_goal_inc_ref(context, goal)
        tactic = z3.Z3_mk_tactic(context, "fpa2bv")
        z3.Z3_tactic_inc_ref(context, tactic)
        try:
            for fact in self._facts_on_reals:
                z3.Z3_goal_assert(context, goal, fact)
            outcome = z3.Z3_tactic_apply(context, tactic, goal)
            z3.Z3_apply_result_inc_ref(context, outcome)
            lowered = z3.Z3_apply_result_get_subgoal(context, outcome, 0)
            z3.Z3_goal_inc_ref(context, lowered)
            for index in range(z3.Z3_goal_size(context, lowered)):
                self._assert(z3.Z3_goal_formula(context, lowered, index))
            z3.Z3_goal_dec_ref(context, lowered)
            z3.Z3_apply_result_dec_ref(context, outcome)
        finally:
            z3.Z3_tactic_dec_ref(context, tactic)
            z3.Z3_goal_dec_ref(context, goal)
        self._facts_on_reals = []

    def _new_solver(self) -> Any:
        solver = z3.Z3_mk_solver_for_logic(self._context, z3.Z3_mk_string_symbol(self._context, "QF_FD"))
        z3.Z3_solver_inc_ref(self._context, solver)
        return solver

    def _start_afresh(self) -> None:
        """A solver that was interrupted while it turned words into bits gives up on every later question."""
        spoiled, self._solver = self._solver, self._new_solver()
        z3.Z3_solver_dec_ref(self._context, spoiled)
        self._was_interrupted, self._milliseconds = False, 0
        for expression in self._asserted:
            z3.Z3_solver_assert(self._context, self._solver, expression)

    def _assert(self, expression: Expression) -> None:
        self._asserted.append(expression)
        z3.Z3_solver_assert(self._context, self._solver, expression)

    def _limit_time(self, seconds: float) -> None:
        if (milliseconds := max(1, round(1000 * min(seconds, 1e6)))) == self._milliseconds:
            return
        context, self._milliseconds = self._context, milliseconds
        settings = z3.Z3_mk_params(context)
        z3.Z3_params_inc_ref(context, settings)
        z3.Z3_params_set_uint(context, settings, z3.Z3_mk_string_symbol(context, "timeout"), milliseconds)
        # Left to itself, z3 would swallow Ctrl-C.
        z3.Z3_params_set_bool(context, settings, z3.Z3_mk_string_symbol(context, "ctrl_c"), False)
        z3.Z3_solver_set_params(context, self._solver, settings)
        z3.Z3_params_dec_ref(context, settings)

    def _forget_solution(self, release: Any = z3.Z3_model_dec_ref) -> None:
        if self._solution is not None:
            release(self._context, self._solution)
            self._solution = None
