"""A printed proof earns its standing."""

import pytest

from verify.authoring import (
    Claim,
    Eq,
    Exp,
    calc,
    each,
    fix,
    have,
    induction,
    integer,
    real,
    suppose,
)
from verify.claims.runner import check_claims
from verify.report.views import in_a_chain

x, i, k = real("x"), integer("i"), integer("k")


def audited(body, shows=2 * x <= x**2 + 2, given=(), proof=None):
    claim = Claim("claim", "A claim")
    claim.proves(given=given, shows=shows)(proof or (lambda: have((x - 1) ** 2 >= 0)))
    claim.audits(given=given)(body)
    return check_claims(claim)[0]


def square():
    have((x - 1) ** 2 >= 0)


def valid_chain():
    square()
    calc(2 * x).le(x**2 + 1).le(x**2 + 2)


def mended_chain():
    calc(2 * x).le(x**2, correction=x**2 + 1, by=from_square()).le(x**2 + 2)


def mended_chain_after_its_reason():
    square()
    mended_chain()


def mended_identity():
    square()
    calc(2 * x).eq(x**2 - (x - 1) ** 2, correction=x**2 + 1 - (x - 1) ** 2).le(x**2 + 2)


def mended_last_link():
    square()
    calc(2 * x).le(x**2 + 1).le(x**2, correction=x**2 + 2)


def descending_chain():
    square()
    calc(x**2 + 2).gt(x**2 + 1).eq(2 * x + (x - 1) ** 2).ge(3 * x, correction=2 * x)


def chain_that_turns():
    square()
    calc(2 * x).le(x**2 + 3).ge(x**2 + 2)


def from_square():
    from verify.library.reals import square

    return square(x - 1)


def unrelated_correction():
    have(x >= 5, correction=Eq(x, x))
    valid_chain()


def correction_that_is_the_conclusion():
    have(x >= 5, correction=2 * x <= x**2 + 2, by=from_square())


def correction_that_is_never_used():
    have(x**2 >= 1, correction=x**2 >= -1)
    valid_chain()


def slip_beside_a_tested_line():
    have(Exp(x) + Exp(-x) >= 2)
    mended_chain()


def conclusion_only_in_a_case():
    with suppose(x <= 0):
        have(2 * x <= x**2 + 2)


@pytest.mark.parametrize(
    "body, standing",
    [
        (valid_chain, "valid"),
        (mended_chain, "slip"),
        (mended_chain_after_its_reason, "slip"),
        (mended_identity, "slip"),
        (mended_last_link, "slip"),
        (descending_chain, "slip"),
        (chain_that_turns, "gap"),
        (lambda: have(2 * x <= x**2 + 2), "tested"),
        (slip_beside_a_tested_line, "tested"),
        (square, "gap"),
        (lambda: have(Eq(x, x)), "gap"),
        (unrelated_correction, "gap"),
        (correction_that_is_the_conclusion, "gap"),
        (correction_that_is_never_used, "gap"),
        (conclusion_only_in_a_case, "gap"),
    ],
)
def test_standings(body, standing):
    result = audited(body)
    assert (result.verdict, result.printed_proof) == ("proved", standing)


def test_a_descending_chain_is_shown_in_its_own_order():
    notes = audited(descending_chain).notes.audits[0]
    shown = [str(in_a_chain(line, line.formula)) for line, _ in notes.lines[1:4]]
    assert shown == ["x² + 2 > x² + 1", "… = 2·x + (x − 1)²", "… ≥ 3·x"]


def test_a_line_that_follows_from_a_tested_one_is_only_tested():
    def body():
        have(2 * x <= x**2 + 1)
        have(2 * x <= x**2 + 2)

    assert [line.status for line in audited(body).audit.lines] == ["tested", "tested"]


def test_an_audit_under_more_hypotheses_proves_less():
    claim = Claim("claim", "A claim")
    claim.proves(shows=2 * x <= x**2 + 2)(square)
    claim.audits(given=x <= 0)(lambda: have(2 * x <= x**2 + 2))
    assert check_claims(claim)[0].printed_proof == "gap"


@pytest.mark.parametrize("through_another", [False, True])
def test_an_audit_cannot_lean_on_its_own_claim(through_another):
    claim, corollary = Claim("claim", "A claim"), Claim("corollary", "Its corollary")
    part = claim.proves(shows=2 * x <= x**2 + 1)(square)
    derived = corollary.proves(shows=4 * x <= 2 * x**2 + 2)(lambda: have(part.shows, by=part(x)))
    claim.audits()(lambda: have(part.shows, by=(derived if through_another else part)(x)))
    for order in ([claim, corollary], [corollary, claim]):
        result = next(each for each in check_claims(*order) if each.id == "claim")
        assert (result.verdict, result.printed_proof) == ("proved", "gap")
        assert result.audit.lines[0].is_circular


def test_lines_inside_blocks_carry_the_chain():
    shows = each(i, k, i * x**2 >= 0)

    def by_index():
        with fix(i, k):
            have(i * x**2 >= 0)

    def by_induction():
        with induction(i, i * x**2 >= 0) as every:
            have((i + 1) * x**2 >= 0)
        have(k * x**2 >= 0, by=every(k))

    assert audited(by_index, shows).printed_proof == "valid"
    assert audited(by_induction, k * x**2 >= 0, k >= 0).printed_proof == "valid"
