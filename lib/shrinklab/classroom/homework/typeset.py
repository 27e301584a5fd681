"""Markdown and LaTeX as HTML and MathML, which a browser shows with no script and no network."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# As in JupyterLab, and unlike mistune's own rule, a formula may hold outer spaces and line breaks.
MATHS = r"(?P<dollars>\$\$?)(?P<tex>(?:[^$\\]|\\[\s\S])+)(?P=dollars)"


@lru_cache(4096)
def mathml(latex: str, display: str = "inline") -> Markup:
    """Typeset LaTeX, or show it as it stands if it cannot be converted."""
    try:
        math = convert_to_element(
            re.sub(r"(?<=\\begin\{|..\\end\{)aligned", "align*", latex), display=display
        )
    except Exception:  # the converter's errors share no narrower class
        return Markup("<code>{}</code>").format(latex)
    for element in math.iter():
        # The converter leaves entities in its text, and its own output escapes nothing.
        element.text = element.text and html.unescape(element.text)
    return Markup(tostring(math, encoding="unicode", method="html"))


def _formula(_: object, found: re.Match[str], state: mistune.InlineState) -> int:
    kind = "block_math" if found["dollars"] == "$$" else "inline_math"
    state.append_token({"type": kind, "raw": found["tex"]})
    return found.end()


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, latex: str) -> str:
        return str(mathml(latex))

    def block_math(self, latex: str) -> str:
        return str(mathml(latex, "block"))


_render = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table", "math"])
_render.inline.register("inline_math", MATHS, _formula)


@lru_cache(4096)
def markdown(text: str) -> Markup:
    """Typeset a question file's Markdown. HTML in it stays text."""
    return Markup(_render(text))
