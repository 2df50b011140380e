"""A first lemma: adding a kernel to itself at least halves q."""

from verify.authoring import *
from verify.library.optima import tight
from verify.library.svm import hard_margin, kernel, n

K = kernel("K")
single = hard_margin.solution(K, array("alpha", n))
double = hard_margin.solution(2 * K, array("beta", n))

claim = Claim("doubling", "Doubling a kernel: q falls by half")


@claim.proves(given=[K, single, double], shows=double.q <= single.q / 2)
def halves():
    know(tight(single), tight(double))
    competitor = 2 * double.alpha
    have(single.objective(competitor) <= single.value, by=single.beats(competitor))
    have(double.q <= single.q / 2)
