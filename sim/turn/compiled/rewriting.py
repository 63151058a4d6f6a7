"""Rewriting a function so that each of its operations is a primitive's call. numba then follows the control flow."""

import ast
import builtins
import copy
import inspect
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from enum import EnumType, IntEnum
from itertools import count
from types import CodeType, FunctionType, ModuleType
from typing import Any

from boardlab.sim.parameters import parameters_of
from boardlab.sim.turn.compiled import arithmetic, dice, dispatch, library, lists, slots, tables, writing
from boardlab.sim.turn.compiled.desugaring import (
    BUILTINS,
    METHODS_WITH_KEYWORDS,
    WORDS,
    Node,
    builtin_names,
    expression,
    loops,
    own_nodes,
    pattern_test,
    written,
)
from boardlab.sim.turn.compiled.kinds import DICT, LIST, TUPLE
from boardlab.sim.turn.compiled.operations import Primitive, Refusal, Routine
from boardlab.sim.turn.compiled.survey import Survey, place_of

_WRITTEN_OUT = dice, library, tables
#: What `_.name` stands for.
VOCABULARY = {
    name: value
    for module in (dice, library, tables, lists, arithmetic, writing, dispatch)
    for name, value in vars(module).items()
    if isinstance(value, Primitive) or (module in _WRITTEN_OUT and inspect.isfunction(value))
}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
_SIGNS |= {ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.MatMult: "@"}
_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_TESTS = {ast.Eq: "_.equal(A, B)", ast.Is: "_.identical(A, B)", ast.In: "_.contains(A, B)"}
_TESTS |= {ast.NotEq: "not _.equal(A, B)", ast.IsNot: "not _.identical(A, B)", ast.NotIn: "not _.contains(A, B)"}
_AS_THEY_ARE = (ast.Expr, ast.Break, ast.Continue, ast.Pass, ast.Load, ast.Store, ast.Starred)
_FIXES = {
    ast.Lambda: "Use a lambda only as a `key`, or write a method.",
    ast.Try: "Test for the case with `if` beforehand.",
}
_LIST_METHODS = {name for own in dispatch.METHODS.values() for name, _ in own}
_HANDED_OUT = ("observe", "metrics", "all_fields_packed")
_LISTING = ("actions", "winners", "together", "scores")  # whose tuples may differ in length
_UNKNOWN = object()


def rewrite(survey: Survey, function: FunctionType, definition: ast.FunctionDef, routine: Routine) -> None:
    """Fill a routine with a function's rewritten code."""
    definition = copy.deepcopy(definition)
    _Rewriter(survey, function, routine, {}).finish(_parameters(definition), definition.body, definition)


def _parameters(definition: ast.FunctionDef) -> list[str]:
    own = definition.args
    if own.vararg or own.kwarg:
        raise Refusal(f"`{definition.name}` takes any number of arguments.", "Name each parameter, or pass a list.")
    return [one.arg for one in (*own.posonlyargs, *own.args, *own.kwonlyargs)]


class _Rewriter(ast.NodeTransformer):
    """The rewriting of one function, or of a generator or an inner function that becomes a function of its own."""

    def __init__(self, survey: Survey, function: FunctionType, routine: Routine, inner: dict[str, Any]) -> None:
        self._survey, self._function, self._routine, self._inner = survey, function, routine, dict(inner)
        self._is_ours, self._numbers = not place_of(function, 0), count()
        self._locals: set[str] = set()

    def finish(self, parameters: list[str], body: list[Node], at: Node) -> None:
        """Rewrite the body, and give the routine its code."""
        own = list(own_nodes(ast.Module(body, [])))
        self._locals = {*parameters, *(n.id for n in own if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))}
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own):
            body = written("_yielded = []\nBODY\nreturn", at, BODY=body)
            self._locals.add("_yielded")
        definition = written(f"def {self._routine.name}({', '.join(['_space', *parameters])}): pass", at)[0]
        definition.body = self._all(body) or definition.body
        module = ast.fix_missing_locations(ast.Module([definition], []))
        for node in ast.walk(module):
            if hasattr(node, "lineno"):
                node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0  # type: ignore[attr-defined]
        code = compile(module, self._function.__code__.co_filename, "exec")
        self._routine.code = next(one for one in code.co_consts if isinstance(one, CodeType))
        self._survey.texts.append(ast.dump(module))

    def _all(self, nodes: list[Node]) -> list[Node]:
        visited = map(self.visit, nodes)
        return [one for result in visited for one in (result if isinstance(result, list) else [result]) if one]

    def visit(self, node: Node) -> Node:
        try:
            result = super().visit(node)
        except Refusal as refusal:
            raise refusal.at(place_of(self._function, getattr(node, "lineno", 0))) from None
        for one in result if isinstance(result, list) else [result]:
            if isinstance(one, ast.expr | ast.stmt) and not hasattr(one, "lineno"):
                ast.copy_location(one, node)
        return result

    def generic_visit(self, node: Node) -> Node:
        if not isinstance(node, _AS_THEY_ARE):
            shown = ast.unparse(node).splitlines()[0]
            raise Refusal(f"`{shown:.40}` cannot be compiled.", _FIXES.get(type(node), "Write it without that."))
        return super().generic_visit(node)

    def _operation(self, target: Any, detail: Any, at: Node, *values: Node) -> Node:
        """Return the call of a primitive or a function, with values that are rewritten already."""
        name, place = f"_{len(self._routine.operations)}", place_of(self._function, at.lineno)
        target = self._survey.routine_of(target) if isinstance(target, FunctionType) and _is_eager(target) else target
        self._routine.operations[name] = target, detail, place
        called = getattr(target, "rule", target)
        which = getattr(called, "__code__", called)
        self._survey.texts.append(
            f"{getattr(which, 'co_firstlineno', '')}{getattr(target, 'name', '')} {detail} {place}"
        )
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(values), []), at)

    def _as(self, template: str, at: Node, **parts: Node) -> Node:
        return self.visit(expression(template, at, **parts))

    def _temporary(self) -> str:
        self._locals.add(name := f"_t{next(self._numbers)}")
        return name

    # Names and constants

    def _static(self, node: Node) -> Any:
        """Return the object that a global's name, or a dotted name in a module or a class, stands for."""
        if isinstance(node, ast.Attribute):
            owner = self._static(node.value)
            if owner is VOCABULARY:
                return VOCABULARY[node.attr]
            return getattr(owner, node.attr, _UNKNOWN) if isinstance(owner, ModuleType | type) else _UNKNOWN
        if not isinstance(node, ast.Name) or node.id in self._locals or node.id in self._inner:
            return _UNKNOWN
        if node.id == WORDS or (self._is_ours and node.id == "_"):
            return VOCABULARY
        function, name = self._function, node.id
        if name in function.__code__.co_freevars and function.__closure__:
            return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        if name in function.__globals__:
            self._survey.reads.append((function.__globals__, name, function.__globals__[name]))
            return function.__globals__[name]
        if not hasattr(builtins, name):
            raise Refusal(f"`{name}` is not defined.", "Check the spelling.")
        return getattr(builtins, name)

    def _constant(self, value: Any, at: Node) -> Node:
        if type(value) is int and not -(2**63) < value < 2**63:
            raise Refusal(f"{value:,} is too large for 64 bits.", "Keep whole numbers within ±9.2 × 10^18.")  # noqa: RUF001
        if value is None or type(value) in (int, float, bool):
            return ast.copy_location(ast.Constant(value), at)
        return self._operation(slots.constant, self._survey.key_of(value), at)

    def visit_Constant(self, node: ast.Constant) -> Node:
        return self._constant(node.value, node)

    def visit_Name(self, node: ast.Name) -> Node:
        if node.id in self._locals:
            return node
        if self._is_ours and node.id == "game":
            return self._operation(writing.the_game, None, node)
        if node.id in self._inner:
            raise Refusal(f"`{node.id}` is a function, and is used as a value.", "Call it, or give it as a `key`.")
        return self._constant(self._static(node), node)

    def visit_Attribute(self, node: ast.Attribute) -> Node:
        if (value := self._static(node)) is not _UNKNOWN:
            return self._constant(value, node)
        self._survey.note_attribute(node.attr)
        return self._operation(dispatch.attribute, node.attr, node, self.visit(node.value))

    # Expressions

    def visit_BinOp(self, node: ast.BinOp) -> Node:
        return self._as(f"_.calculated['{_SIGNS[type(node.op)]}'](A, B)", node, A=node.left, B=node.right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Node:
        if isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self._test(node.operand))
        if (number := _literal(node)) is not None:
            return self._constant(number, node)
        template = {ast.USub: "-1 * A", ast.UAdd: "0 + A", ast.Invert: "-1 - A"}[type(node.op)]
        return self._as(template, node, A=node.operand)

    def _test(self, node: Node) -> Node:
        if isinstance(node, ast.BoolOp):
            return ast.copy_location(ast.BoolOp(node.op, [self._test(one) for one in node.values]), node)
        is_plain = isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)
        return self.visit(node) if is_plain or _literal(node) is True else self._as("_.truth(A)", node, A=node)

    def visit_BoolOp(self, node: ast.BoolOp) -> Node:
        first, *others = node.values
        rest, own = ast.copy_location(ast.BoolOp(node.op, others), node) if others[1:] else others[0], self._temporary()
        template = (
            f"_.some({own}) if ({own} := A) else B" if isinstance(node.op, ast.Or) else f"B if ({own} := A) else {own}"
        )
        return self._as(template, node, A=first, B=rest)

    def visit_IfExp(self, node: ast.IfExp) -> Node:
        return ast.IfExp(self._test(node.test), self.visit(node.body), self.visit(node.orelse))

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Node:
        self._locals.add(node.target.id)
        return ast.NamedExpr(node.target, self.visit(node.value))

    def visit_Compare(self, node: ast.Compare) -> Node:
        tests, left = [], node.left
        for number, (sign, right) in enumerate(zip(node.ops, node.comparators, strict=True), 1):
            following = right
            if number < len(node.ops):
                right, following = (
                    expression(f"({(own := self._temporary())} := A)", node, A=right),
                    expression(own, node),
                )
            if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, ast.Set | ast.List):
                right = ast.copy_location(ast.Tuple(right.elts, ast.Load()), right)
            template = _TESTS.get(type(sign)) or f"_.ordered['{_ORDERS[type(sign)]}'](A, B)"
            tests.append(self._as(template, node, A=left, B=right))
            left = following
        return ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0]

    def _slice(self, template: str, node: ast.Subscript, **more: Node) -> Node:
        part: Any = node.slice
        if part.step and "STEP" not in template:
            raise Refusal("a slice with a step cannot be changed.", "Write a loop over `range`.")
        ends = {"START": part.lower, "STOP": part.upper, "STEP": part.step}
        return self._as(
            template, node, A=node.value, **{k: v or expression("None", node) for k, v in ends.items()}, **more
        )

    def visit_Subscript(self, node: ast.Subscript) -> Node:
        if isinstance(node.slice, ast.Slice):
            return self._slice("_.sliced(A, START, STOP, STEP)", node)
        if isinstance(index := _literal(node.slice), str):
            self._survey.note_attribute(index)
        elif type(known := self._static(node.slice)) is int or isinstance(known, IntEnum):
            index = int(known)
        return self._operation(dispatch.item, index, node, self.visit(node.value), self.visit(node.slice))

    def _display(self, form: str, items: list[Node], at: Node) -> Node:
        if starred := [number for number, one in enumerate(items) if isinstance(one, ast.Starred)]:
            before, (star, *after) = items[: starred[0]], items[starred[0] :]
            ends = {
                name: ast.copy_location(ast.List(own, ast.Load()), at) for name, own in (("A", before), ("C", after))
            }
            joined = " + ".join(["A"] * bool(before) + ["_.new_list(B)"] + ["C"] * bool(after))
            return self._as(f"_.rows['{form}']({joined})", at, B=star.value, **ends)
        return self._operation(dispatch.display, (form, self._function.__name__ in _HANDED_OUT), at, *self._all(items))

    def visit_List(self, node: ast.List) -> Node:
        return self._display(LIST, node.elts, node)

    def visit_Tuple(self, node: ast.Tuple) -> Node:
        if not node.elts or any(isinstance(one, ast.Starred) for one in node.elts):
            return self._display(TUPLE, node.elts, node)
        return ast.Tuple(self._all(node.elts), ast.Load())

    def visit_Set(self, node: ast.Set) -> Node:
        return self._as("_.new_set(A)", node, A=ast.copy_location(ast.List(node.elts, ast.Load()), node))

    def visit_Dict(self, node: ast.Dict) -> Node:
        if None in node.keys:
            raise Refusal("`**` in a dict cannot be compiled.", "Set the keys one by one.")
        pairs = [expression("(A, B)", node, A=key, B=value) for key, value in zip(node.keys, node.values, strict=True)]
        return self._display(DICT, pairs, node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Node:
        text = expression("_.text('')", node)
        for part in node.values:
            if isinstance(part, ast.FormattedValue) and (part.format_spec or part.conversion != -1):
                raise Refusal(
                    "a format in an f-string cannot be compiled.", "Put in the whole number or the text alone."
                )
            text = expression(
                "A + _.text(B)", node, A=text, B=part.value if isinstance(part, ast.FormattedValue) else part
            )
        return self.visit(text)

    # Generators and inner functions

    def _lifted(self, name: str, parameters: list[str], body: list[Node], at: Node) -> tuple[Routine, list[str]]:
        """Make a function of its own, and return it with the variables that it takes along."""
        module = ast.Module(body, [])
        stored = {one.id for one in own_nodes(module) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
        names = _free_names(module)
        names |= {one for called in names & self._inner.keys() for one in self._inner[called][2]}
        captured = sorted(names & self._locals - stored - set(parameters))
        routine = Routine(name, place_of(self._function, at.lineno))
        _Rewriter(self._survey, self._function, routine, self._inner).finish([*parameters, *captured], body, at)
        return routine, captured

    def visit_GeneratorExp(self, node: Node) -> Node:
        more = getattr(node, "more", ())
        parameters, body = ["_items", "_default"][: 1 + len(more)], loops(getattr(node, "use", "list"), node)
        routine, captured = self._lifted("comprehension", parameters, body, node)
        values = [node.generators[0].iter, *more, *(expression(name, node) for name in captured)]
        return self._operation(routine, None, node, *self._all(values))

    visit_ListComp = visit_GeneratorExp

    def visit_SetComp(self, node: ast.SetComp) -> Node:
        return self._as("_.new_set(A)", node, A=ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    def visit_DictComp(self, node: ast.DictComp) -> Node:
        pairs = ast.ListComp(expression("(A, B)", node, A=node.key, B=node.value), node.generators)
        return self._as("_.new_dict(A)", node, A=ast.copy_location(pairs, node))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.name in _free_names(ast.Module(node.body, [])):
            raise Refusal(f"`{node.name}` calls itself.", "Write a loop over a list of what is still to do.")
        routine, captured = self._lifted(node.name, parameters := _parameters(node), node.body, node)
        self._inner[node.name] = routine, parameters, captured

    def visit_Yield(self, node: ast.Yield) -> Node:
        return self._as("_.append(_yielded, A)", node, A=node.value)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> Node:
        return self._as("_.extend(_yielded, A)", node, A=node.value)

    # Calls

    def visit_Call(self, node: ast.Call) -> Node:
        callee = node.func
        if isinstance(callee, ast.Subscript) and isinstance(target := self._static(callee.value), Primitive):
            return self._operation(target, ast.literal_eval(callee.slice), node, *self._all(node.args))
        if isinstance(callee, ast.Name) and callee.id in self._inner:
            routine, _, captured = self._inner[callee.id]
            return self._operation(
                routine, None, node, *self._all([*node.args, *(expression(n, node) for n in captured)])
            )
        if (target := self._static(callee)) is _UNKNOWN and isinstance(callee, ast.Attribute):
            return self._method_call(node, callee.value, callee.attr)
        if isinstance(target, Primitive):
            return self._operation(target, None, node, *self._all(node.args))
        if isinstance(target, EnumType) and issubclass(target, IntEnum) and len(node.args) == 1:
            return self._as("_.member_of(A, B)", node, A=callee, B=node.args[0])
        if target is float and isinstance(text := _literal(node.args[0]) if node.args else None, str):
            return self._constant(float(text), node)
        if callable(target) and target in BUILTINS:
            return self._written_out(BUILTINS[target], node, [])
        target = getattr(target, "__wrapped__", target)  # such as a function with a cache
        if isinstance(target, FunctionType) and not _is_foreign(target):
            return self._call(target, node, [])
        raise Refusal(f"`{ast.unparse(callee):.40}(...)` cannot be compiled.", _in_place_of(target))

    def _written_out(self, writer: Callable[..., Node], node: ast.Call, first: list[Node]) -> Node:
        keywords = {str(one.arg): one.value for one in node.keywords}
        try:
            inspect.signature(writer).bind(node, *first, *node.args, **keywords)
        except TypeError:
            cause = f"`{ast.unparse(node.func):.40}` cannot be compiled with these arguments."
            raise Refusal(cause, "Leave out the unusual ones, or write it in more steps.") from None
        return self.visit(writer(node, *first, *node.args, **keywords))

    def _method_call(self, node: ast.Call, owner: Node, name: str) -> Node:
        after = None
        if isinstance(owner, ast.Call) and self._static(owner.func) is super:
            after, owner = (
                self._static(expression("__class__", node)),
                expression(self._function.__code__.co_varnames[0], node),
            )
        is_game = isinstance(owner, ast.Name) and owner.id in ("self", "game")
        member = self._survey.method(name, after) if is_game or name not in _LIST_METHODS else None
        if isinstance(member, staticmethod):
            return self._call(member.__func__, node, [])  # type: ignore[arg-type]
        if isinstance(member := getattr(member, "__func__", member), FunctionType):  # the game stands in for a `cls`
            return self._call(member, node, [owner])
        if name in METHODS_WITH_KEYWORDS:
            return self._written_out(METHODS_WITH_KEYWORDS[name], node, [owner])
        if node.keywords:
            raise Refusal(f"`.{name}` cannot be compiled with keywords.", "Give the arguments in their order.")
        return self._operation(dispatch.method, name, node, *self._all([owner, *node.args]))

    def _call(self, function: FunctionType, node: ast.Call, first: list[Node]) -> Node:
        if stars := [one for one in node.args if isinstance(one, ast.Starred)]:
            if len(stars) == 1:
                count = function.__code__.co_argcount - len(first) - len(node.args) + 1
                stars[0].value = expression(f"_.spread_out[{max(count, 0)}](A)", node, A=stars[0].value)
            return self._operation(function, None, node, *self._all([*first, *node.args]))
        try:
            bound = inspect.Signature(list(parameters_of(function).values())).bind(
                *first, *node.args, **{str(one.arg): one.value for one in node.keywords}
            )
        except TypeError as error:
            raise Refusal(f"the call of `{function.__name__}` is wrong: {error}.", "Mend it.") from None
        bound.apply_defaults()
        values = [
            self.visit(one) if isinstance(one, ast.AST) else self._constant(one, node)
            for one in bound.arguments.values()
        ]
        return self._operation(function, None, node, *values)

    # Statements

    def visit_Expr(self, node: ast.Expr) -> Node:
        return ast.Pass() if isinstance(node.value, ast.Constant) else ast.Expr(self.visit(node.value))

    def visit_Return(self, node: ast.Return) -> Node:
        value = expression("_yielded", node) if "_yielded" in self._locals else node.value
        if isinstance(value, ast.Tuple) and self._routine.name in _LISTING:
            return ast.Return(self._display(TUPLE, value.elts, node))
        return ast.Return(value and self.visit(value))

    def visit_If(self, node: ast.If) -> Node:
        return ast.If(self._test(node.test), self._all(node.body) or [ast.Pass()], self._all(node.orelse))

    def visit_Match(self, node: ast.Match) -> Node:
        own, rest = self._temporary(), list[Node]()
        for case in reversed(node.cases):
            test = pattern_test(case.pattern, expression(own, node))
            test = expression("A and B", case.guard, A=test, B=case.guard) if case.guard else test
            rest = case.body if _literal(test) is True else [ast.copy_location(ast.If(test, case.body, rest), test)]
        return self._all([*written(f"{own} = A", node, A=node.subject), *rest])

    def visit_While(self, node: ast.While) -> Node:
        body = node.body if self._is_ours else written("_.count_turn()\nBODY", node, BODY=node.body)
        return ast.While(self._test(node.test), self._all(body), self._all(node.orelse))

    def visit_For(self, node: ast.For) -> Node:
        items, (target, stores) = self._as("_.iterable(A)", node, A=node.iter), self._target(node.target)
        return ast.For(target, items, [*stores, *self._all(node.body)] or [ast.Pass()], self._all(node.orelse))

    def visit_Raise(self, node: ast.Raise) -> Node:
        return ast.While(ast.Constant(True), [ast.Expr(self._as("_.fail()", node))], [])

    def visit_Assert(self, node: ast.Assert) -> Node:
        return self._all(written("if not TEST:\n    raise", node, TEST=node.test))

    def _target(self, node: Node, in_turn: bool = False) -> tuple[Node, list[Node]]:
        """Return a target of names alone, and the statements that take its values to their true places."""
        if isinstance(node, ast.Name):
            self._locals.add(node.id)
            if not in_turn:
                return node, []
        if isinstance(node, ast.Tuple | ast.List) and any(isinstance(one, ast.Starred) for one in node.elts):
            return self._starred_target(node)
        if isinstance(node, ast.Tuple | ast.List):
            in_turn |= any(isinstance(one, ast.Subscript | ast.Attribute) for one in ast.walk(node))
            parts = [self._target(one, in_turn) for one in node.elts]
            return ast.Tuple([one for one, _ in parts], ast.Store()), [one for _, stores in parts for one in stores]
        value = expression(own := self._temporary(), node)
        if isinstance(node, ast.Name):  # an earlier target may still need its old value
            return ast.Name(own, ast.Store()), [ast.copy_location(ast.Assign([node], value), node)]
        if isinstance(node, ast.Attribute):
            store = self._as(f"_.set_attribute['{node.attr}'](A, B)", node, A=node.value, B=value)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            store = self._slice("_.splice(A, START, STOP, B)", node, B=value)
        else:
            store = self._as("_.set_item(A, AT, B)", node, A=node.value, AT=node.slice, B=value)
        return ast.Name(own, ast.Store()), [ast.copy_location(ast.Expr(store), node)]

    def _starred_target(self, node: Node) -> tuple[Node, list[Node]]:
        own, size = self._temporary(), len(node.elts)
        star = next(at for at, one in enumerate(node.elts) if isinstance(one, ast.Starred))
        stores = written(f"assert _.length({own}) >= {size - 1}", node)
        for at, one in enumerate(node.elts):
            rest = f"_.new_list({own}[{star} : {star + 1 - size or ''}])"
            part = rest if at == star else f"{own}[{at if at < star else at - size}]"
            stores += written(f"TARGET = {part}", node, TARGET=one.value if at == star else one)
        return ast.Name(own, ast.Store()), self._all(stores)

    def visit_Assign(self, node: ast.Assign) -> Node:
        value, targets = self.visit(node.value), [self._target(one, len(node.targets) > 1) for one in node.targets]
        return [ast.Assign([one for one, _ in targets], value), *(one for _, stores in targets for one in stores)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Node:
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node)) if node.value else ast.Pass()

    def visit_AugAssign(self, node: ast.AugAssign) -> Node:
        target: Any = node.target
        before: list[Node] = []
        for part in ("value", "slice"):
            if not isinstance(getattr(target, part, None), ast.Name | ast.Constant | ast.Slice | None):
                before += written(f"{(own := self._temporary())} = A", node, A=getattr(target, part))
                setattr(target, part, expression(own, node))
        (old := copy.deepcopy(target)).ctx = ast.Load()
        template = f"TARGET = _.calculated['{_SIGNS[type(node.op)]}='](A, B)"
        return self._all([*before, *written(template, node, TARGET=target, A=old, B=node.value)])

    def visit_Delete(self, node: ast.Delete) -> Node:
        calls = []
        for one in node.targets:
            if isinstance(one, ast.Subscript) and isinstance(one.slice, ast.Slice):
                calls.append(self._slice("_.delete_slice(A, START, STOP)", one))
            elif isinstance(one, ast.Subscript):
                calls.append(self._as("_.delete_item(A, B)", one, A=one.value, B=one.slice))
        return [ast.Expr(call) for call in calls] or ast.Pass()


def _in_place_of(callee: object) -> str:
    """Return what to write in place of a call that cannot be compiled."""
    if callee is print:
        return "Remove it: `replay` tells a game move by move."
    if callee in (Counter, defaultdict):
        return "Use a dict, with `get` or `setdefault`."
    if callee is deque:
        return "Use a list, with `pop(0)`."
    if "andom" in repr(callee):
        return "Use the `rng` that the method is given."
    return f"Use the game's own methods and functions, tuples in place of objects, and these: {builtin_names()}."


def _literal(node: Node) -> Any:
    """Return a number or a text that is written out, or else None."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -number if type(number := _literal(node.operand)) in (int, float) else None
    return node.value if isinstance(node, ast.Constant) else None


def _free_names(node: Node) -> set[str]:
    """Return the names that some code reads, without those that its own comprehensions and lambdas bind."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = {name for child in ast.iter_child_nodes(node) for name in _free_names(child)}
    if isinstance(node, ast.Lambda):
        return names - {one.arg for one in node.args.args}
    if clauses := getattr(node, "generators", None):
        return names.difference(*(_free_names(one.target) for one in clauses)) | _free_names(clauses[0].iter)
    return names


def _is_eager(function: FunctionType) -> bool:
    """Return whether a function can reach the game's code or constants, which must be known before compiling."""
    return function.__module__ not in [module.__name__ for module in _WRITTEN_OUT]


def _is_foreign(function: FunctionType) -> bool:
    return function.__module__.partition(".")[0] in (*sys.stdlib_module_names, "numpy")
