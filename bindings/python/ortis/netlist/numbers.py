"""Numbers with suffixes and units, and arithmetic on them. An expression is parsed, and never run as code."""

import ast
import functools
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..errors import Error

LONGEST, MOST_PARENTHESES = 1000, 100
EXPONENTS = {
    "": 0,
    "f": -15,
    "p": -12,
    "n": -9,
    "u": -6,
    "\u03bc": -6,
    "m": -3,
    "k": 3,
    "meg": 6,
    "g": 9,
    "t": 12,
}
UNITS = {"f": "F", "h": "H", "v": "V", "a": "A", "w": "W", "hz": "Hz", "s": "s", "sec": "s", "": ""}
UNITS |= dict.fromkeys(("ohm", "ohms", "r", "\u03c9"), "ohm")
SPELLED_OUT = {
    "nano": "n",
    "micro": "u",
    "milli": "m",
    "kilo": "k",
    "sec(ond)?s?": "s",
    "volts?": "V",
    "amp(ere)?s?": "A",
}
MANTISSA = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
NUMBER = re.compile(rf"({MANTISSA})(?:[eEdD] ?([-+]? ?[0-9]{{1,9}}))? ?([^\W\d_]*)([0-9]*)([^\W\d_]*)")
TOKEN = re.compile(rf"{MANTISSA}(?:[eEdD] ?[-+] ?[0-9]+)?(?: (?=[^\W\d]))?[\w.]*|\w+|\*\*|\S")
LEAF = re.compile(r"[\w.]")  # starts a number or a name
OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "exp": math.exp,
    "log": math.log,
    "abs": abs,
}


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str = ""  # as it was written, if it was
    capital_m: bool = False

    def to(self, unit: str) -> float:
        """The value of a parameter with this unit."""
        wanted = UNITS.get(unit.casefold(), "")
        if self.unit and wanted and self.unit != wanted:
            raise Error(f"the value is in {self.unit}, but must be in {unit}")
        if self.capital_m and unit in ("F", "H", "s"):
            raise Error(f"M means mega, which makes {self.value:g} {unit}: write m for milli, or meg")
        return self.value


@functools.lru_cache(256)
def _suffix(text: str) -> tuple[int, str] | None:
    """The power of ten and the unit. A bare f or F is farad, and M is mega."""
    folded = text.casefold()
    for prefix, exponent in EXPONENTS.items():
        if folded.startswith(prefix) and folded[len(prefix) :] in UNITS:
            return 6 if text.startswith("M") else exponent, UNITS[folded[len(prefix) :]]
    return None


def number(text: str) -> Quantity:
    """One number with no sign, such as 4.7e-6, 4.7uF, 4u7 or 1meg."""
    if match := NUMBER.fullmatch(text):
        mantissa, exponent, letters, decimals, unit = match.groups("")
        if letters == "f" and not unit:
            raise Error(f"{text} may be in farad or in femto: write {mantissa}F or {mantissa}e-15")
        suffix = _suffix(letters + unit)
        if suffix and (not decimals or (letters and mantissa.isdigit() and not exponent)):
            digits = f"{mantissa}.{decimals}" if decimals else mantissa
            value = float(f"{digits}e{int(exponent.replace(' ', '') or 0) + suffix[0]}")
            return Quantity(value, suffix[1], letters.startswith("M") and letters[:3].casefold() != "meg")
    raise Error(f"{text} is not a number; the suffixes are p, n, u, m, k, meg and G")


def scale_of(written: str, unit: str | None) -> float:
    """What a column's unit, such as "ms", is in `unit`. A column with no unit to meet is taken as it is."""
    if not written or not unit:
        return 1.0
    spelled = written
    for word, symbol in SPELLED_OUT.items():
        spelled = re.sub(word, symbol, spelled, flags=re.I)
    try:
        return number(f"1 {spelled}").to(unit)
    except Error:
        raise Error(f"a column in {unit} cannot have the unit {written}") from None


def no_constant(name: str) -> Quantity:
    raise Error(f"{name} is not a number")


def _parse(tokens: list[str]) -> ast.expr:
    """Numbers and names reach Python's parser as indices, so that its keywords and literals mean nothing."""
    source = " ".join(f"_{k}" if LEAF.match(t) else t.replace("^", "**") for k, t in enumerate(tokens))
    if not re.fullmatch(r"[\w ()*/+-]+", source):
        raise SyntaxError
    return ast.parse(source, mode="eval").body


def evaluate(text: str, constant: Callable[[str], Quantity] = no_constant) -> Quantity:
    text = " ".join(text.split())
    if len(text) > LONGEST:
        raise Error(f"a value has at most {LONGEST} characters")
    if text.count("(") > MOST_PARENTHESES:
        raise Error(f"a value has at most {MOST_PARENTHESES} pairs of parentheses")
    tokens = TOKEN.findall(text)

    def leaf(token: str) -> Quantity:
        return number(token) if token[0] in ".0123456789" else constant(token)

    def walk(node: ast.expr) -> Quantity:
        match node:
            case ast.Name(name):
                return leaf(tokens[int(name[1:])])
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                found = walk(operand)
                return replace(found, value=-found.value) if isinstance(sign, ast.USub) else found
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return Quantity(OPERATORS[type(op)](walk(left).value, walk(right).value))
            case ast.Call(ast.Name(name), [operand], []) if tokens[int(name[1:])].casefold() in FUNCTIONS:
                return Quantity(FUNCTIONS[tokens[int(name[1:])].casefold()](walk(operand).value))
        raise SyntaxError

    try:
        result = leaf(text) if len(tokens) == 1 and LEAF.match(text) else walk(_parse(tokens))
    except SyntaxError:
        raise Error(f"cannot read {text}{_hint(text)}" if text else "a value is missing") from None
    except (RecursionError, MemoryError):
        raise Error(f"{text} is nested too deeply") from None
    except (ArithmeticError, ValueError):
        result = Quantity(math.nan)
    if not math.isfinite(result.value):
        raise Error(f"{text} is not a finite number")
    return result


def _hint(text: str) -> str:
    if re.search(r"\d,\d", text):
        return ": write a decimal point, and no commas inside a number"
    if re.search(r"[\w.] [\w.]", text):
        return ": is a comma or an operator missing?"
    return f"; a value has numbers, constants, + - * / ^, parentheses and {', '.join(FUNCTIONS)}"
