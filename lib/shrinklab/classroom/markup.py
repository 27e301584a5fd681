"""Turns a notebook's Markdown into HTML, reading it as JupyterLab does."""

import base64
import mimetypes
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import IPythonRenderer

# Mathematics is lifted out first, or Markdown would act on its underscores, bars and backslashes.
_CODE_OR_MATHS = re.compile(
    r"""
      (?P<code> ^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n .*? (?:^[ \t>]*(?P=fence)|\Z)
              | (?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks) )
    | (?P<dollar> \\{1,2}\$ )
    | \$\$ (?P<display> (?:\\.|[^\\])+? ) \$\$
    | \\\\\[ (?P<bracketed> (?:(?!\n\n).)+? ) \\\\\]
    | (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\} .*? \\end\{(?P=name)\} )
    | \$ (?P<inline> (?:\\.|(?!\n\s*\n)[^\\$])+ ) \$
    | \\\\\( (?P<bracketed_inline> (?:(?!\n\n).)+? ) \\\\\)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_GAP = re.compile("\ue000([0-9]+)\ue001")  # private-use characters mark where a formula was
DERIVATION = ["Step", "", "Reason"]  # the header of the table that `derive` writes
HEADING = re.compile("^h[1-6]$")


class _Renderer(IPythonRenderer):
    image = mistune.HTMLRenderer.image  # `_embedded` deals with these and with <img> tags alike


def to_html(source: str, folder: Path, attachments: Any = None) -> str:
    """Return Markdown as HTML, with each formula's TeX in a `.tex` element for typeset.js.

    Images are put inside the HTML; their paths start from `folder`.
    """
    formulas: list[re.Match[str]] = []

    def lift(match: re.Match[str]) -> str:
        if match["code"] or match["dollar"]:
            return match["code"] or "&#36;"
        formulas.append(match)
        return f"\ue000{len(formulas) - 1}\ue001"

    def as_typed(text: str) -> str:
        return _GAP.sub(lambda gap: formulas[int(gap[1])][0], text)

    render = mistune.create_markdown(
        renderer=_Renderer(escape=False, exclude_anchor_links=True),
        plugins=["strikethrough", "table", "task_lists", "url"],
    )
    lifted = _CODE_OR_MATHS.sub(lift, source.replace("\ue000", "&#xe000;&#x2060;"))
    soup = BeautifulSoup(str(render(lifted)), "html.parser")
    for tag in soup(["script", "iframe"]):  # JupyterLab runs neither from Markdown
        tag.replace_with(str(tag))
    for heading in soup(HEADING):
        heading["id"] = heading.get_text().replace(" ", "-")
    for tag in soup(True):
        for name, value in list(tag.attrs.items()):
            if name.startswith("on"):
                del tag[name]
            elif isinstance(value, str):
                tag[name] = as_typed(value)
    for text in soup(string=_GAP):
        if text.find_parent(["code", "pre"]):
            text.replace_with(as_typed(str(text)))
    for table in soup("table"):
        if [cell.get_text() for cell in table("th")] == DERIVATION:
            _lay_out_steps(table)
    for image in soup("img", src=True):
        image["src"] = _embedded(str(image["src"]), folder, attachments or {})
    # A browser would start a line with the comma after a formula.
    html = re.sub(rf"{_GAP.pattern}[.,;:?!)]+", r'<span class="joined">\g<0></span>', str(soup))
    return _GAP.sub(lambda gap: _formula(formulas[int(gap[1])]), html)


def _lay_out_steps(table: Any) -> None:
    """Leave two cells in a row, so that a reason and its tick can drop below a long formula."""
    table["class"] = "steps"
    table.thead.decompose()
    for row in table("tr"):
        _, mark, reason = row("td")
        reason.insert(0, f"{mark.extract().get_text()} ")
        del reason["style"]


def _formula(match: re.Match[str]) -> str:
    display = match["display"] or match["bracketed"] or match["environment"]
    tex = display or match["inline"] or match["bracketed_inline"]
    if match.string[: match.start()].rpartition("\n")[2].lstrip().startswith(">"):
        tex = re.sub(r"\n[ \t]*>", "\n", tex)  # the margin of a quotation
    return f'<span class="tex{" display" if display else ""}">{escape(tex)}</span>'


def _embedded(address: str, folder: Path, attachments: Any) -> str:
    name = unquote(address)
    if name.startswith("attachment:"):
        for kind, data in attachments.get(name.removeprefix("attachment:"), {}).items():
            return f"data:{kind};base64,{data}"
    kind = mimetypes.guess_type(name)[0] or ""
    if kind.startswith("image/") and ":" not in name and (folder / name).is_file():
        return f"data:{kind};base64,{base64.b64encode((folder / name).read_bytes()).decode()}"
    return address
