"""Families of conjectures by kind, and the random changes that make them true or false.

Most templates are facts with their best constant, and some are only plausible. $a, $b and $d are
small whole numbers, $C is a cost, and $c is a factor on the right side. $SUM is a sum of $k
kernels, and $QS, $LIST, $PRODUCT, $INVERSES and $MARGINS combine their single SVMs.
"""

import re
from string import Template

TEMPLATES = {
    "parameters": """
        q(a*K1+b*K2) <= $c(q(K1)/a+q(K2)/b)/4
        q(t*K1+(1-t)*K2) <= $c(t*q(K1)+(1-t)*q(K2))
        q($a*K1+$b*K2) <= $c(t**2*q(K1)/$a+(1-t)**2*q(K2)/$b)
        (a+b)**2*q(a*K1+b*K2) <= $c(a*q(K1)+b*q(K2))
        q(K1+lam*K2)*(q(K2)+lam*q(K1)) <= $cq(K1)*q(K2)
        (a+$b)*q(a*K+$b*K) == $cq(K)
        (1+t+$a)**2*q(K1+t*K2+$a*K3) <= $c(q(K1)+t*q(K2)+$a*q(K3))
        q(K1+t*K2) + q(K1+(t+2*s)*K2) >= $c2*q(K1+(t+s)*K2)""",
    "hypotheses": """
        if q(K1) <= $a*q(K2) then (1+$a)*q(K1+K2) <= $c$a*q(K2)
        if q(K1) <= $a and q(K2) <= $b then q(K1+K2) <= $c$a*$b/($a+$b)
        if a >= $a and b >= $b then q(a*K1+b*K2) <= $c(q(K1)/$a+q(K2)/$b)/4
        if q(K1+K2) >= $a then q(K1)+$b**2*q(K2) >= $c$a*(1+$b)**2
        if a <= b then q(b*K1+$a*K2) <= $cq(a*K1+$a*K2)
        if a+b == 1 then q(a*K1+b*$a*K2) <= $cmax(q(K1), q(K2)/$a)
        if $a*q(K1) <= q(K2) then q(K1+$b*K3) <= $cq(K2+$b*K3)
        if q(K1) <= q(K2) and q(K2) <= $a*q(K3) then (2+$a)*q(K1+K2+K3) <= $c$a*q(K3)""",
    "PSD order": """
        if K1 <= $a*K2 then q(K2) <= $c$a*q(K1)
        if K1 <= $a*K2 then q(K1+$b*K2) >= $cq(K2)/($a+$b)
        if K1 <= $a*K2 then q(K2+K3) <= $c$a*q(K1+K3)
        if K1 <= $a*K2 and K2 <= $b*K3 then q(K3) <= $c$a*$b*q(K1)
        if K <= $a*I then q(K) >= $cn/$a
        if K1 <= t*K2 then q(K2) <= $ct*q(K1)
        if K1 <= K2 then l1(K2, C=$C) <= $cl1(K1, C=$C)
        if K1 <= $a*K2 then q(K2, C=$C) <= $c$a*q(K1, C=$C)
        if $a*K1 <= K2+K3 then q(K1+K2+K3) <= $cq(K1)/(1+$a)""",
    "sqrt and margin": """
        margin($SUM)**2 >= $c($MARGINS)
        margin($a*K1+$b*K2) >= $csqrt($a*margin(K1)**2+$b*margin(K2)**2)
        margin(K1+K2)*sqrt(1/$a+1) >= $c(margin(K1)/sqrt($a)+margin(K2))
        q($a*K1+$b*K2) <= $csqrt(q(K1)*q(K2)/($a*$b))/2
        sqrt(q(K1+$a*K2)) <= $c(sqrt(q(K1))+sqrt(q(K2)))/sqrt(4+4*$a)
        margin($a*K1+$b*K2) <= $c(sqrt($a)*margin(K1)+sqrt($b)*margin(K2))
        margin(t*K1+(1-t)*K2) >= $c(t*margin(K1)+(1-t)*margin(K2))
        margin($a*t*K) == $csqrt($a*t)*margin(K)""",
    "trace, n and I": """
        q($a*K1+$b*K2) >= $cn/($a*trace(K1)+$b*trace(K2))
        q(K+$a*I) <= $cn/$a
        q(K+lam*I)*(n+lam*q(K)) <= $cn*q(K)
        q(K+$a*I) >= $cn**2/(n*trace(K)+$a*n)
        margin($SUM)**2 <= $ctrace($SUM)/n
        q($a*K)*trace(K) >= $cn**2/$a
        if trace(K) <= $a*n then q(K+$b*I) >= $c1/($a+$b)
        q(K1+K2+$a*I) <= $c(q(K1)+q(K2)+n/$a)/9
        q(K+I/$a) <= $c$b*$d*$a""",
    "m kernels": """
        q(sum($a*K[t])) <= $csum(q(K[t]))/($a*m**2)
        q(sum(K[t])/m) <= $cmax(q(K[t]))
        sum($a/q(K[t])) <= $c1/q(sum(K[t])/$a)
        q(sum(K[t])) <= $c$a*min(q(K[t]))/m
        margin(sum(K[t])) >= $csum(margin(K[t]))/sqrt(m)
        q(sum(K[t])) <= $c$a*max(q(K[t]))/(m+$a-1)
        q(sum(K[t])+$a*I) <= $c(sum(q(K[t]))+n/$a)/(m+1)**2
        if max(q(K[t])) <= $a then q(sum(K[t])) <= $c$a/m
        q(sum(K[t])) >= $cn/(m*max(trace(K[t])))
        l1(sum(K[t])/m, C=$C) <= $csum(l1(K[t], C=$C))/m""",
    "bias": """
        q($SUM, bias=True) <= $c($BIASED)/$k**2
        q($a*K1+$b*K2, bias=True) <= $cq($a*K1+$b*K2)
        l1($a*K, bias=True) == $cq(K, bias=True)/$a
        q(K+$a*I, bias=True) <= $cn/$a
        q(K1+$a*K2, bias=True)*(q(K2, bias=True)+$a*q(K1, bias=True)) <= $cq(K1, bias=True)*q(K2, bias=True)
        q(K, C=$C, bias=True) <= $cq(K, C=$C)
        l1(K, $HINGE, bias=True) <= $cn*$C
        if K1 <= $a*K2 then q(K2, bias=True) <= $c$a*q(K1, bias=True)
        q(K, $HINGE, bias=True) <= $cq(K, bias=True)""",
    "hinge": """
        q(K, $HINGE) <= $cl1(K, $HINGE)
        q($a*K, C=C, loss=hinge) <= $cn*C
        q(K, $HINGE) <= $cq(K, C=$C+$a, loss=hinge)
        q($a*K, C=C, loss=hinge) == $cq(K, C=$a*C, loss=hinge)/$a
        q(K1+$a*K2, $HINGE) <= $c(q(K1)+q(K2)/$a)/4
        l1(K1+$a*K2, $HINGE) <= $cl1(K1, $HINGE)
        q(K, $HINGE) <= $cn*trace(K)*($C)**2
        2*l1(K1+K2, $HINGE)-q(K1+K2, $HINGE) <= $c(2*l1(K1, $HINGE)-q(K1, $HINGE))
        l1(K, $HINGE) <= $cl1($a*K)*$a""",
    "squared slack": """
        q($a*K, C=C) <= $cn*C/4
        l1(K, C=$C) == $cq(K+I/($C))
        q(K, C=$C) <= $cq(K, C=$C+$a)
        l1(K1+K2, C=$C) <= $c(l1(K1, C=2*$C)+l1(K2, C=2*$C))/4
        q(K1+$a*K2, C=$C) <= $c(q(K1, C=$C)+q(K2, C=$C))
        q(K1+$a*K2, C=C) <= $c(q(K1)+q(K2)/$a)/4
        l1(K, C=$a*C) <= $c$a*l1(K, C=C)
        q(K, C=$C)*n*$C + l1(K, C=$C)**2 <= $cl1(K, C=$C)*n*$C
        l1(K, C=$C)**2 <= $cq(K)*q(K, C=$C)""",
    "max and min": """
        q($SUM) <= $cmax($LIST)/$k
        q($a*K1+$b*K2) <= $cmin(q(K1)/$a, q(K2)/$b)
        q($a*K1+$b*K2+$d*K3) <= $cmax(q(K1), q(K2), q(K3))/($a+$b+$d)
        q(K1+K2+K3) <= $cmin(q(K1+K2), max(q(K1), $a*q(K3))/(1+$a))
        q($SUM) >= $cmin($LIST)/$k
        q(K1+K2+K3) <= $c2*max(q(K1+K2), q(K1+K3), q(K2+K3))/3
        max(q(K1+$a*K2), q($a*K1+K2)) <= $cmax(q(K1), q(K2))/(1+$a)
        min(q(K1+$a*K2), q($a*K1+K2)) <= $c(q(K1)+q(K2))/(2+2*$a)""",
    "products and ratios": """
        ($k*q($SUM))**$k <= $c$PRODUCT
        1/q($SUM) >= $c($INVERSES)
        q($a*K1+$b*K2) <= $cq(K1)*q(K2)/($b*q(K1)+$a*q(K2))
        q(K1+$a*K2)/q(K1)+$a*q(K1+$a*K2)/q(K2) <= $c1
        q(K1+$a*K2)*q(K1+$b*K3) <= $cq(K1)*q(K1+$a*K2+$b*K3)
        q(K1+$a*K2)**2 <= $cq(K1)*q(K1+2*$a*K2)
        27*$a*q(K1+$a*K2)**3 <= $c4*q(K1)**2*q(K2)
        2/q(K1+K2+$a*K3) >= $c(1/q(K1+K2)+1/q(K1+$a*K3)+1/q(K2+$a*K3))""",
    "chains": """
        0 < q($SUM) <= $c($QS)/$k**2
        if 0 < a <= b then q(b*K1+b*K2) <= q(a*K1+b*K2) <= $cq(K1+K2)/a
        q(K1+K2)/($a+$b) <= q($a*K1+$b*K2) <= $cq(K1+K2)/min($a, $b)
        q(K, C=$C) <= l1(K, C=$C) <= $cq(K)
        if K1 <= K2 <= 2*$a*K1 then q(K1)/(1+2*$a) <= q(K1+K2) <= $cq(K1)/2
        if 0 < t <= 1/$a then q(K1+K2) <= q(K1+t*K2) <= $cq(K1)
        n/trace(K1+$a*K2) <= q(K1+$a*K2) <= $csqrt(q(K1)*q(K2)/$a)/2
        if 1 <= a <= 2*$a then q(K1+K2)/(2*$a) <= q(a*K1+K2) <= $cq(K1+K2)""",
}
CHANGES = {"none": 36, "loosen": 22, "tighten": 20, "reverse": 6, "drop": 8, "carry over": 14}


def with_options(text, options):
    """The text with further arguments in every q(…)."""
    return re.sub(r"\bq\(((?:[^()]|\([^()]*\))*)\)", rf"q(\1, {options})", text)


def conjecture(random, kind):
    """A random conjecture of this kind, with at most one change."""
    template = random.choice(TEMPLATES[kind].strip().splitlines()).strip()
    weights = dict(CHANGES)
    if not template.startswith("if "):
        del weights["drop"]
    if re.search("C=|bias|margin", template):
        del weights["carry over"]
    [change] = random.choices(list(weights), weights.values())
    factor = ""
    if change in ("loosen", "tighten"):
        percent = random.choice([5, 10, 20, 25, 50])
        raises = (change == "loosen") != (" >= $c" in template)
        factor = f"{(100 + percent if raises else 100 - percent) / 100}*"
    names = [f"K{t + 1}" for t in range(random.randint(2, 5))]

    def joined(glue, pattern):
        return glue.join(pattern.format(name) for name in names)

    cost = random.choice(["1", "2", "10", "0.5", "0.1", "C", "C"])
    text = Template(template.replace("$c", factor)).substitute(
        {name: random.randint(1, 5) for name in "abd"},
        C=cost,
        HINGE=f"C={cost}, loss=hinge",
        k=len(names),
        SUM=joined("+", "{}"),
        QS=joined("+", "q({})"),
        LIST=joined(", ", "q({})"),
        PRODUCT=joined("*", "q({})"),
        INVERSES=joined("+", "1/q({})"),
        MARGINS=joined("+", "margin({})**2"),
        BIASED=joined("+", "q({}, bias=True)"),
    )
    text = re.sub(r"(?<![\w./])1\*(?!\*)|(?<!\*)[*/]1(?![\d./*])", "", text)
    given, then, shown = text.rpartition(" then ")
    if change == "reverse":
        return given + then + shown.translate(str.maketrans("<>", "><"))
    if change == "drop":
        kept = given.removeprefix("if ").split(" and ")
        kept.remove(random.choice(kept))
        return f"if {kept[0]} then {shown}" if kept else shown
    if change == "carry over":
        options = [f"C={cost}", f"C={cost}, loss=hinge", "bias=True"]
        return with_options(text, random.choice(options))
    return text
