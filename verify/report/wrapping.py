"""Cutting a formula's LaTeX into pieces that fit a page, since a browser never wraps one."""

import re

# Where a cut is best, first to last. It is made before the sign.
SIGNS = [
    r"\\Rightarrow |\\mathrm\{(?:and|by)\}",
    r"\\(?:le|ge|lt|gt) |=",
    r"(?<![_(\[])[-+]",
    r"\\cdot ",
]
GROUPS = r"\\left|\\begin|{", r"\\right\b|\\end|}"  # a cut cannot be made inside these
# A cut is better made outside these too.
BRACKETS = (r"[(\[]|\\l(?:ceil|floor)", r"[)\]]|\\r(?:ceil|floor)")
TOKEN = re.compile("|".join([*SIGNS, *GROUPS, *BRACKETS]))


def pieces(formula: str, limit: int) -> list[str]:
    """The formula in pieces, each about `limit` letters wide at most, where it can be cut."""
    first, *others = _cut(formula, limit)
    return [re.sub(r"(\\? )+$", "", piece) for piece in (first, *("{}" + each for each in others))]


def _width(latex: str) -> float:
    """Roughly, in letters. A sign has space round it, and what is raised or lowered is smaller."""
    signs = len(re.findall("|".join(SIGNS), latex))
    small = sum(
        len(each) for each in re.findall(r"[_^]{([^{}]*)}", re.sub(r"\\[a-zA-Z]+ ?", "x", latex))
    )
    unseen = r"\\(?:mathrm|mathb[bf]|mathfrak|hat|left|right|Big|t?frac)\b|\\,|[{}_^ ]"
    return len(re.sub(r"\\[a-zA-Z]+", "x", re.sub(unseen, "", latex))) + 1.3 * signs - 0.4 * small


def _cut(formula: str, limit: int) -> list[str]:
    if _width(formula) <= limit:
        return [formula]
    places, groups, brackets = [], 0, 0
    for token in TOKEN.finditer(formula):
        rank = next((k for k, sign in enumerate(SIGNS) if re.fullmatch(sign, token[0])), None)
        if rank is None:
            groups += bool(re.match(GROUPS[0], token[0])) - bool(re.match(GROUPS[1], token[0]))
            brackets += bool(re.match(BRACKETS[0], token[0])) - bool(
                re.match(BRACKETS[1], token[0])
            )
        elif groups == 0 and token.start() > 0:
            places.append(((brackets, rank), token.start()))
    if not places:
        plain = re.sub(r"\\(left|right)\b", r"\\Big", formula)
        return [formula] if plain == formula else _cut(plain, limit)
    best = [at for priority, at in places if priority == min(places)[0]]
    packed = [""]
    for start, end in zip([0, *best], [*best, len(formula)], strict=True):
        if packed[-1] and _width(packed[-1] + formula[start:end]) > limit:
            packed.append("")
        packed[-1] += formula[start:end]
    return [piece for each in packed for piece in _cut(each, limit)]
