"""A page may say a statement in fewer words, but never say another statement."""

import json

import pytest

from verify.authoring import *
from verify.claims.runner import check_claims
from verify.logic.certificate import replay, split_statement
from verify.notation.abridging import abridged
from verify.report.pages import pages
from verify.report.wrapping import pieces
from verify.results.encoding import decoded
from verify.results.notes import ReportNotes

x, y, z = map(real, "xyz")
n, m, i, j, k = map(integer, "nmijk")
v = array("v", n)


def made(*parts, **described):
    """The result and the pages of a claim with these parts, each a dict for `conjectures`."""
    claim = Claim("claim", "A claim", **described)
    for part in parts:
        claim.conjectures(**part)
    results = check_claims(claim)
    about = ReportNotes("", "", lemmas=results[0].lemmas)
    return results[0], {name: page.decode() for name, page in pages(results, about)}


def page_of(*parts, **described):
    return made(*parts, **described)[1]["claim.md"]


above = Definition("Above({1})", [x], for_all([y], Implies(y >= 1, x <= x * y)))


def test_an_abbreviation_stands_for_the_hypotheses_and_the_conclusion_that_it_means():
    result, found = made({"given": [x >= 0, y >= 1], "shows": x <= x * y, "stated_as": [above(x)]})
    whole = abridged(result.findings[0].statement, [above(x)])
    assert (whole.variables, whole.hypotheses, whole.conclusion) == ([x], [x >= 0], above(x))
    assert result.verdict == "proved" and r"\mathrm{Above}(x)" in found["claim.md"]


@pytest.mark.parametrize(
    "given, shows, stated",
    [
        ([x >= 0, y >= 2], x <= x * y, above(x)),  # the abbreviation says more
        ([x >= 0, y >= 1, y <= 3], x <= x * y, above(x)),  # y would be left in a hypothesis
        ([x >= 0, y >= 1], x <= 2 * x * y, above(x)),
        ([x >= 0, y >= 1], x <= x * y, above(z)),
        ([x > 0], x >= 0, Definition("Pos({1}, {2})", [x, y], x > 0)(x, y)),
    ],
)
def test_an_abbreviation_that_says_something_else_is_an_error(given, shows, stated):
    assert made({"given": given, "shows": shows, "stated_as": [stated]})[0].verdict == "error"


def test_an_abbreviation_cannot_hide_a_cited_hypothesis():
    cited = Claim("book", "A book", source="A book").supplies(x > 0)
    positive = Definition("Positive({1})", [x], x > 0)(x)
    for given, verdict in ((x > 0, "proved"), (cited, "error")):
        assert (
            made({"given": given, "shows": x >= 0, "stated_as": [positive]})[0].verdict == verdict
        )


def test_only_an_optimum_is_called_one():
    inequality = Implies(z >= 0, x * (x - 2) <= z * (x - 2))
    best = Definition("Best({1})", [x], And(x >= 0, for_all([z], inequality)))
    assert "minimise" not in made({"given": Eq(x, 2), "shows": best(x)})[1]["definitions.md"]


def test_an_entry_does_not_look_like_a_variable():
    page = page_of({"given": [n >= 1, real("v_1") >= 0], "shows": v[1] >= 0})
    assert "v_1 \\ge 0" in page and "[v]_1 \\ge 0" in page


def test_an_array_that_is_given_by_its_entry_shows_its_size():
    assert (
        str(total(tabulate({i: n}, 1)) < total(tabulate({i: n + 1}, i)))
        == "𝟏ᵀ𝟏[n] < 𝟏ᵀ(i ∈ [n + 1] ↦ i)"
    )


def test_a_shorthand_keeps_its_own_index_and_is_defined_again_after_its_letter_is_reused():
    shorthands = [shorthand("a", v[i]), shorthand("u", tabulate({i: n}, v[i] ** 2))]
    page = page_of(
        {"given": [Eq(v[i], 0), Eq(v[j], 1), n >= 1], "shows": v[i] < v[j] ** 2},
        shorthands=shorthands,
    )
    assert "u_i=v_i ^2" in page
    bound = {"given": x >= 1, "shows": x + 1 >= 2}
    page = page_of(bound, {"shows": real("u") ** 2 >= 0}, bound, shorthands=[shorthand("u", x + 1)])
    assert page.count("u=x+1") == 2


def test_a_counterexample_gives_the_places_of_its_entries():
    page = page_of({"given": n >= 3, "shows": v[3] <= v[2]})
    assert "| $`v_2" in page and "| $`v_3" in page and "bmatrix" not in page


def test_a_line_names_the_lines_and_the_lemmas_that_it_uses_and_each_lemma_has_a_page():
    @lemma(x, given=x >= 1, shows=x <= x**2)
    def below_square():
        """Multiplying by x.

        It is at least 1.
        """

    claim = Claim("claim", "A claim")

    @claim.proves(given=y >= 2, shows=y + 1 <= y**2 + 1)
    def proof():
        """The idea."""
        have(y**4 >= 0)
        have(y <= y**2, by=below_square(y))
        have(y + 1 <= y**2 + 1)

    results = check_claims(claim)
    found = dict(pages(results, ReportNotes("", "", lemmas=results[0].lemmas)))
    page, link = found["claim.md"].decode(), "[Multiplying by x](lemmas/multiplying-by-x.md)"
    assert "The idea." in page and f"— {link}\n" in page and f"- {link}: if" in page
    assert [list(line.earlier) for line in results[0].notes.parts[0].lines] == [[], [], [2]]
    assert b"It is at least 1." in found["lemmas/multiplying-by-x.md"]


def test_a_long_formula_is_cut_at_its_outermost_sign_and_nothing_is_lost():
    formula = r"\left(a+b+c+d\right)\cdot x^{1+2}\le (e+f+g+h)\cdot y"
    assert pieces(formula, 25) == [
        formula[: formula.index(r"\le ")],
        "{}" + formula[formula.index(r"\le ") :],
    ]
    assert "".join(pieces(formula, 3)).replace("{}", "").count("+") == formula.count("+")
    assert all(each.count("{") == each.count("}") for each in pieces(formula, 3))


def test_no_line_of_the_paper_has_a_letter_that_its_page_does_not_introduce(fresh_reports):
    def undefined(statement, lines):
        blocks = []
        for line in lines:
            blocks[line.depth :] = [set(line.variables)] * bool(line.opens)
            yield from line.formula.free.difference(split_statement(statement)[0], *blocks)

    proofs = []
    for path in fresh_reports.glob("notes/*.json"):
        notes = decoded(json.loads(path.read_bytes()))
        proofs += [(x.statement, x.lines, x.name) for x in getattr(notes, "lemmas", [])]
        proofs += [
            (x.setting, [line for line, _ in x.lines], x.title)
            for x in getattr(notes, "audits", [])
        ]
        if getattr(notes, "parts", None):
            saved = json.loads((fresh_reports / "certificates" / path.name).read_bytes())
            proofs += [
                (x.statement, part.lines, path.stem)
                for x, part in zip(replay(saved), notes.parts, strict=True)
            ]
    assert len(proofs) > 200
    assert [
        (name, x) for statement, lines, name in proofs for x in set(undefined(statement, lines))
    ] == []
