"""Python's shorthands, written out in simpler Python: comprehensions, keys, generators and the calls of builtins.

In the templates, a name in capitals stands for a part of the original, and `_.name` for a word of the
`VOCABULARY` in `rewriting`.
"""

import ast
import builtins
import copy
import itertools
import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from boardlab.sim.turn.compiled.operations import Refusal

Node = Any
_parsed = cache(ast.parse)


def written(template: str, at: Node, **parts: Node) -> list[Node]:
    """Return a template's statements with its parts filled in, at the line of a node."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Node:
            return parts.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> Node:
            value = self.visit(node.value)
            return value if isinstance(value, list) else ast.copy_location(ast.Expr(value), at)

    tree = copy.deepcopy(_parsed(template))
    for node in ast.walk(tree):
        ast.copy_location(node, at)
        if isinstance(node, ast.Name) and node.id == "_":
            node.id = WORDS
    body: list[Node] = Filler().visit(tree).body
    return body


def expression(template: str, at: Node, **parts: Node) -> Node:
    """Return a template's one expression."""
    return written(template, at, **parts)[0].value


#: The name that `_` gets in a template, since a game may use `_` for itself.
WORDS = "_words"
#: For each use of a generator: the function that takes its place, and the step for each item.
FOLDS = {
    "list": ("_found = []\nLOOPS\nreturn _found", "_.append(_found, ITEM)"),
    "any": ("LOOPS\nreturn False", "if ITEM:\n    return True"),
    "all": ("LOOPS\nreturn True", "if not ITEM:\n    return False"),
    "next": ("LOOPS\nraise StopIteration", "return ITEM"),
    "next or": ("LOOPS\nreturn _default", "return ITEM"),
}


def loops(use: str, generator: Node) -> list[Node]:
    """Return the body of the function for a generator. Its first iterable is the parameter `_items`."""
    whole, step = FOLDS[use]
    body = written(step, generator, ITEM=generator.elt)
    tests = [list(clause.ifs) for clause in generator.generators]
    if use == "list" and tests[-1] and _cannot_fail(generator.elt):  # a filter without a branch
        step = "_fits = not not TEST\n_.append(_found, ITEM, _fits)"
        body = written(step, generator, ITEM=generator.elt, TEST=tests[-1].pop())
    for number, clause in reversed(list(enumerate(generator.generators))):
        for test in reversed(tests[number]):
            body = written("if TEST:\n    BODY", test, TEST=test, BODY=body)
        items = clause.iter if number else expression("_items", generator)
        body = written("for TARGET in ITEMS:\n    BODY", generator, TARGET=clause.target, ITEMS=items, BODY=body)
    return written(whole, generator, LOOPS=body)


def _cannot_fail(item: Node) -> bool:
    return all(isinstance(node, ast.Name | ast.Constant | ast.Tuple | ast.Load) for node in ast.walk(item))


def _applied(function: Node, template: str, items: Node) -> Node:
    """Return a generator over the items, in whose template `RESULT` is the function of the item `ONE`."""
    name = "_one"
    if isinstance(function, ast.Lambda):
        if len(function.args.args) != 1 or function.args.defaults:
            raise Refusal("this lambda does not have just one parameter.", "Give it one, without a default.")
        name, result = function.args.args[0].arg, function.body
    elif isinstance(function, ast.Constant) and function.value is None:
        result = expression(name, items)
    elif isinstance(function, ast.Attribute) and function.attr == "__getitem__":
        result = expression("OWNER[_one]", items, OWNER=function.value)
    else:
        result = expression("FUNCTION(_one)", items, FUNCTION=function)
    target, one = (ast.copy_location(ast.Name(name, use), items) for use in (ast.Store(), ast.Load()))
    return expression(template, items, RESULT=result, ITEMS=items, ONE=one, TARGET=target)


def _keyed(key: Node, items: Node) -> Node:
    return _applied(key, "[(RESULT, ONE) for TARGET in ITEMS]", items)


def _generator(items: Node) -> Node:
    is_one = isinstance(items, ast.GeneratorExp)
    return items if is_one else expression("(_one for _one in _.members(ITEMS))", items, ITEMS=items)


def _extreme(name: str, pairwise: str) -> Callable[..., Node]:
    def rewritten(at: Node, *values: Node, key: Node = None, default: Node = None) -> Node:
        if len(values) == 2 and not key:
            return expression(f"_.{pairwise}(A, B)", at, A=values[0], B=values[1])
        items = values[0] if len(values) == 1 else ast.copy_location(ast.List(list(values), ast.Load()), at)
        items, function = (_keyed(key, items), f"_.{name}_by") if key else (items, f"_.{name}")
        if not default:
            return expression(f"{function}(ITEMS)", at, ITEMS=items)
        own = f"_own{at.lineno}_{at.col_offset}"
        return expression(f"{function}({own}) if ({own} := ITEMS) else DEFAULT", at, ITEMS=items, DEFAULT=default)

    return rewritten


def _sorted(at: Node, items: Node, *, key: Node = None, reverse: Node = None) -> Node:
    template = "_.in_order_by(ITEMS, REVERSE)" if key else "_.in_order(ITEMS, REVERSE)"
    return expression(template, at, ITEMS=_keyed(key, items) if key else items, REVERSE=_or(reverse, False, at))


def _zip(at: Node, first: Node, second: Node = None, third: Node = None, *, strict: Node = None) -> Node:
    if not second:
        if not isinstance(first, ast.Starred):
            raise Refusal("`zip` is given only one list.", "Give it two or three, or write `zip(*rows)`.")
        return expression("_.columns(A, STRICT)", at, A=first.value, STRICT=_or(strict, False, at))
    template = "_.triples(A, B, C, STRICT)" if third else "_.pairs(A, B, STRICT)"
    return expression(template, at, A=first, B=second, C=third, STRICT=_or(strict, False, at))


def _or(node: Node, default: Any, at: Node) -> Node:
    return node or ast.copy_location(ast.Constant(default), at)


def _one(template: str, without: str = "") -> Callable[..., Node]:
    """Return the rewriting of a call with one argument, which may be left out if there is a template `without`."""
    if without:
        return lambda at, value=None: expression(template if value else without, at, A=value)
    return lambda at, value: expression(template, at, A=value)


def _two(template: str) -> Callable[..., Node]:
    return lambda at, one, other: expression(template, at, A=one, B=other)


def _selections(templates: dict[int, str]) -> Callable[..., Node]:
    def rewritten(at: Node, items: Node, r: Node) -> Node:
        if not isinstance(r, ast.Constant) or r.value not in templates:
            sizes = " or ".join(map(str, templates))
            raise Refusal(f"this is compiled only for {sizes} items at a time, written out.", "Write loops.")
        return expression(templates[int(r.value)], at, A=items)  # type: ignore[arg-type]

    return rewritten


def _product(at: Node, *lists: Node, repeat: Node = None) -> Node:
    if repeat and not (isinstance(repeat, ast.Constant) and type(repeat.value) is int):
        raise Refusal("`repeat` is compiled only as a number that is written out.", "Write loops.")
    places = list(range(len(lists))) * (repeat.value if repeat else 1)
    items = "".join(f"_one{n}, " for n in range(len(places)))
    clauses = " ".join(f"for _one{n} in _lists[{place}]" for n, place in enumerate(places))
    given = ast.copy_location(ast.Tuple([expression("_.listed(A)", at, A=one) for one in lists], ast.Load()), at)
    return expression(f"[({items}) for _lists in [LISTS] {clauses}]", at, LISTS=given)


def _fold(use: str, generator: Node, *more: Node) -> Node:
    generator.use, generator.more = use, more
    return generator


#: How each function is written out. It gets the call's node, and then the call's own arguments.
BUILTINS: dict[object, Callable[..., Node]] = {
    len: _one("_.length(A)"),
    abs: _one("_.absolute(A)"),
    int: _one("_.as_whole(A)"),
    float: _one("_.of_floats(A)"),
    bool: _one("_.truth(A)"),
    str: _one("_.text(A)"),
    round: lambda at, value, ndigits=None: expression(
        "_.to_places(A, B)" if ndigits else "_.as_whole['rint'](A)", at, A=value, B=ndigits
    ),
    pow: _two("A ** B"),
    math.pow: _two("_.of_floats(A) ** B"),
    math.gcd: _two("_.common_divisor(A, B)"),
    math.isqrt: _one("_.whole_root(A)"),
    math.prod: _one("_.product(A)"),
    math.trunc: _one("_.as_whole(A)"),
    math.floor: _one("_.as_whole['floor'](A)"),
    math.ceil: _one("_.as_whole['ceil'](A)"),
    **{
        getattr(math, name): _one(f"_.of_floats['{name}'](A)")
        for name in ("sqrt", "log", "exp", "sin", "cos", "tanh", "fabs")
    },
    reversed: _one("_.backwards(A)"),
    list: _one("_.new_list(A)", "[]"),
    tuple: _one("_.rows['tuple'](_.new_list(A))", "()"),
    set: _one("_.new_set(A)", "_.display['set', False]()"),
    frozenset: _one("_.new_set(A)"),
    dict: _one("_.new_dict(A)", "{}"),
    dict.fromkeys: _two("_.from_keys(A, B)"),
    divmod: _two("_.quotient_and_rest(A, B)"),
    itertools.accumulate: _one("_.running_sums(A)"),
    itertools.pairwise: _one("_.neighbours(A)"),
    itertools.chain: lambda at, *lists: expression(
        "[" + ", ".join(f"*A{n}" for n in range(len(lists))) + "]", at, **{f"A{n}": one for n, one in enumerate(lists)}
    ),
    itertools.chain.from_iterable: _one("[_one for _row in A for _one in _row]"),
    itertools.combinations: _selections({2: "_.two_of(A, False)", 3: "_.three_of(A)"}),
    itertools.permutations: _selections({2: "_.two_of(A, True)"}),
    itertools.product: _product,
    range: lambda at, *values: ast.copy_location(ast.Call(expression("_.counted", at), list(values), []), at),
    enumerate: lambda at, items, start=None: expression(
        "_.numbered(_.iterable(A), B)", at, A=items, B=_or(start, 0, at)
    ),
    sum: lambda at, items, start=None: expression(
        "_.total(_.listed(_.members(A)), B)", at, A=items, B=_or(start, 0, at)
    ),
    zip: _zip,
    min: _extreme("least", "smaller"),
    max: _extreme("most", "larger"),
    sorted: _sorted,
    any: lambda at, items: _fold("any", _generator(items)),
    all: lambda at, items: _fold("all", _generator(items)),
    next: lambda at, items, *default: _fold("next or" if default else "next", _only_generator(items), *default),
    map: lambda at, function, items: _applied(function, "(RESULT for TARGET in ITEMS)", items),
    filter: lambda at, function, items: _applied(function, "(ONE for TARGET in ITEMS if RESULT)", items),
}


def _only_generator(items: Node) -> Node:
    if not isinstance(items, ast.GeneratorExp):
        raise Refusal("`next` is compiled only for a generator that is written in its call.", "Index a list instead.")
    return items


def _sort(at: Node, items: Node, *, key: Node = None, reverse: Node = None) -> Node:
    if not key:
        return expression("_.method['sort'](ITEMS, REVERSE)", at, ITEMS=items, REVERSE=_or(reverse, False, at))
    own = expression(name := f"_own{at.lineno}_{at.col_offset}", at)
    ordered = _sorted(at, own, key=key, reverse=reverse)
    return expression(f"_.splice(({name} := ITEMS), None, None, SORTED)", at, ITEMS=items, SORTED=ordered)


def _choices(
    at: Node, rng: Node, population: Node, weights: Node = None, *, cum_weights: Node = None, k: Node = None
) -> Node:
    template = "_.summed_choices(R, A, W, K)" if cum_weights else "_.method['choices'](R, A, W, K)"
    return expression(template, at, R=rng, A=population, W=cum_weights or _or(weights, None, at), K=_or(k, 1, at))


#: The same for the methods that have keywords. It gets their owner first.
METHODS_WITH_KEYWORDS: dict[str, Callable[..., Node]] = {
    "sort": _sort,
    "sample": lambda at, rng, population, k: expression("_.method['sample'](R, A, K)", at, R=rng, A=population, K=k),
    "choices": _choices,
    "gauss": lambda at, rng, mu=None, sigma=None: expression(
        "_.method['gauss'](R, A, B)", at, R=rng, A=_or(mu, 0.0, at), B=_or(sigma, 1.0, at)
    ),
}


def pattern_test(pattern: Node, value: Node) -> Node:
    """Return the test that a value matches a `case`, which also sets the pattern's names."""
    if isinstance(pattern, ast.MatchValue):
        return expression("A == B", pattern, A=value, B=pattern.value)
    if isinstance(pattern, ast.MatchSingleton):
        return expression(f"A is {pattern.value}", pattern, A=value)
    if isinstance(pattern, ast.MatchOr):
        return ast.copy_location(ast.BoolOp(ast.Or(), [pattern_test(one, value) for one in pattern.patterns]), pattern)
    if isinstance(pattern, ast.MatchAs):
        test = pattern_test(pattern.pattern, value) if pattern.pattern else expression("True", pattern)
        return (
            expression(f"TEST and _.always({pattern.name} := A)", pattern, TEST=test, A=value) if pattern.name else test
        )
    if not isinstance(pattern, ast.MatchSequence) or any(isinstance(one, ast.MatchStar) for one in pattern.patterns):
        raise Refusal("this `case` cannot be compiled.", "Match numbers, texts, names and tuples of them, or use `if`.")
    test = expression(f"_.length(A) == {len(pattern.patterns)}", pattern, A=value)
    for at, part in enumerate(pattern.patterns):
        test = expression("A and B", pattern, A=test, B=pattern_test(part, expression(f"A[{at}]", pattern, A=value)))
    return test


def builtin_names() -> str:
    """Return the functions that can be compiled, for a message."""
    return ", ".join(sorted(one.__name__ for one in BUILTINS if one in vars(builtins).values()))  # type: ignore[attr-defined]


def own_nodes(node: Node) -> Iterator[Node]:
    """Yield the nodes of a function's own scope."""
    for child in ast.iter_child_nodes(node):
        yield child
        scopes = ast.FunctionDef, ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp
        if not isinstance(child, scopes):
            yield from own_nodes(child)
