"""A paper with one lemma, whose printed proof has a slip, and one theorem, which is false."""

from verify.authoring import *
from verify.library.reals import square

x = real("x")
tangent = Claim("lemma-1", "Lemma 1: a parabola lies above a line", place="Section 2")
tangent.proves(shows=2 * x <= x**2 + 2)(lambda: know(square(x - 1)))


@tangent.audits()
def as_printed():
    chain = calc(2 * x).le(x**2, correction=x**2 + 1, by=square(x - 1), why="a 1 is missing")
    chain.le(x**2 + 2)


chord = Claim("theorem-2", "Theorem 2: squaring enlarges", place="Section 3", fault="Not below 1.")
chord.refutes(given=x >= 0, shows=x <= x**2)

PAPER = Paper("On Squares", [tangent, chord], misprints=[("Section 1", "'Sqare' lacks its u.")])
