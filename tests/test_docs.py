"""The manual and the specification point only at things that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    page
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("protocol/**/*.md"))
    if "node_modules" not in page.parts
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_every_source_file_that_is_named_exists(page):
    packages = "|".join(path.parent.name for path in ROOT.glob("p2puno/*/__init__.py"))
    for name in re.findall(r"`((?:tests|p2puno|protocol)/(?!1)[\w./]*)`", prose(page)):
        assert (ROOT / name).exists(), name
    for name in re.findall(rf"`((?:{packages})/[\w/]+\.py)`", prose(page)):
        assert (ROOT / "p2puno" / name).exists(), name


def test_the_readme_lists_every_page_of_the_manual():
    listed = set(re.findall(r"\]\(docs/(\w+\.md)\)", prose(ROOT / "README.md")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}
