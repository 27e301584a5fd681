"""Markdown and LaTeX as HTML and MathML, which a browser shows with no script and no network."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin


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


def _maths(latex: str, options: dict[str, Any]) -> str:
    return mathml(latex, "block" if options["display_mode"] else "inline")


_PARSER = MarkdownIt("js-default").use(dollarmath_plugin, double_inline=True, renderer=_maths)


@lru_cache(4096)
def markdown(text: str) -> Markup:
    """Typeset a question file's Markdown. HTML in it stays text."""
    return Markup(_PARSER.render(text))
