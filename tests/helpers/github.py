"""What GitHub needs of a page, if it is to render the mathematics."""

import re

FORBIDDEN = r"\\(operatorname|phantom|tag|bm|newcommand)\b|[<>|?]"


def check_github_math(page):
    """GitHub's rules, outside which mathematics is shown as source or not at all."""
    page = re.sub(r"(?ms)^(`{3,})(mermaid|text)\n.*?^\1$", "", page)
    fences = re.findall(r"(?ms)^```math\n(.*?)\n```$", page)
    prose = re.sub(r"(?ms)^```math\n.*?\n```$", "", page)
    assert "```" not in prose
    formulas = fences + re.findall(r"(?m)(?:^|(?<=[ (]))\$`([^`]+)`\$", prose)
    assert "$" not in re.sub(r"(?m)(?:^|(?<=[ (]))\$`[^`]+`\$|\\\$", "", prose)
    assert not re.search(r"\[[^\]\n]*\$`[^\]\n]*\]\(", re.sub(r"\$`[^`]+`\$", "$``$", prose))
    for formula in formulas:
        assert not re.search(FORBIDDEN, formula), formula
        assert not formula.endswith("\\") and formula.isascii(), formula
        assert formula.count("{") == formula.count("}") < 1000
    assert sum(1 + formula.count("{") for formula in formulas) < 2000
