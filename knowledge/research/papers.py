"""Searching arXiv, at most once every three seconds across all of this installation's processes."""

import re
import threading
import time
import unicodedata
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import date
from http.client import HTTPException
from typing import Any

import arxiv
from django.conf import settings
from filelock import FileLock

from knowledge.research import ResearchError

PAUSE_SECONDS = 3.0
WAIT_SECONDS = 30.0
MOST_RESULTS = 50
LONGEST_QUERY = 500

_FIELD = r"(?:ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate):"
_TOKEN = re.compile(rf'(?:{_FIELD})?(?:"[^"]+"|\[\d+ TO \d+\])|[()]|[^\s()"]+')
_OPERATORS = ("AND", "OR", "ANDNOT")
_PAPER_ID = re.compile(r"(?:arxiv:|\S*arxiv\.org/(?:abs|pdf)/)?(\d{4}\.\d{4,5})(?:v\d+)?(?:\.pdf)?", re.IGNORECASE)
_BAD_QUERY = '检索式有误：{}。可以写关键词、"短语"、ti: au: abs: cat:，用 AND、OR、ANDNOT 和括号组合。'


@dataclass(frozen=True)
class Paper:
    arxiv_id: str
    title: str
    authors: tuple[str, ...]
    published: date
    summary: str
    doi: str

    @property
    def url(self) -> str:
        return f"https://arxiv.org/abs/{self.arxiv_id}"


class _Client(arxiv.Client):
    def _parse_feed(self, *args: Any, **kwargs: Any) -> Any:
        """arXiv may report a bad query as a feed of one undated entry, which the library would drop as no result."""
        feed = super()._parse_feed(*args, **kwargs)
        if feed.header.total_results == 1 and all("/api/errors" in result.entry_id for result in feed.results):
            raise ResearchError(_BAD_QUERY.format("arXiv 不接受它"))
        return feed


def search(query: str, max_results: int = 5) -> list[Paper]:
    query = unicodedata.normalize("NFKC", query).replace("“", '"').replace("”", '"').strip()
    found = _PAPER_ID.fullmatch(query[:LONGEST_QUERY])
    wanted = arxiv.Search("" if found else in_arxiv_syntax(query), [found[1]] if found else [], max_results)
    answer: Future[list[arxiv.Result]] = Future()
    # The library sets no timeout, so it runs on a thread that can be left behind.
    threading.Thread(target=_fetch, args=(wanted, answer), daemon=True).start()
    try:
        return [_paper(result) for result in answer.result(WAIT_SECONDS)]
    except arxiv.ArxivError as error:
        if isinstance(error, arxiv.HTTPError) and error.status == 400:
            raise ResearchError(_BAD_QUERY.format("arXiv 不接受它")) from None
        raise ResearchError("arXiv 现在繁忙或在限流，请过一分钟再试；检索式不用改。") from None
    except (OSError, HTTPException):
        raise ResearchError("连不上 arXiv，请检查网络后再试；检索式不用改。") from None


def in_arxiv_syntax(query: str) -> str:
    """Words with no field search all fields, and words side by side must all match; arXiv would take any of them."""
    if not 0 < len(query) <= LONGEST_QUERY or query.count('"') % 2:
        raise ResearchError(_BAD_QUERY.format(f"需要 1 到 {LONGEST_QUERY} 个字符，引号要成对"))
    parts: list[str] = []
    depth, wants_term = 0, True
    for token in _TOKEN.findall(query):
        if token == ")" or token in _OPERATORS:
            depth -= token == ")"
            if wants_term or depth < 0:
                raise ResearchError(_BAD_QUERY.format(f"{token} 前面缺少内容"))
        elif token == "(" or re.search(r"\w", token):
            depth += token == "("
            if not wants_term:
                parts.append("AND")
            if token != "(" and not re.match(_FIELD + ".", token):
                token = "all:" + (token if token.startswith('"') else token.replace(":", "").strip(",.;?!"))
        else:
            continue
        parts.append(token)
        wants_term = token == "(" or token in _OPERATORS
    if wants_term or depth:
        raise ResearchError(_BAD_QUERY.format("还没写完，或者括号不成对"))
    return " ".join(parts)


def _fetch(wanted: arxiv.Search, answer: "Future[list[arxiv.Result]]") -> None:
    client = _Client(page_size=wanted.max_results or MOST_RESULTS, delay_seconds=PAUSE_SECONDS, num_retries=0)
    client.query_url_format = settings.MOODLENS_ARXIV_URL + "?{}"
    try:
        _wait_for_our_turn()
        answer.set_result(list(client.results(wanted)))
    except Exception as error:
        answer.set_exception(error)


def _wait_for_our_turn() -> None:
    last = settings.MOODLENS_DATA_DIR / "arxiv.last"
    with FileLock(last.with_suffix(".lock"), timeout=WAIT_SECONDS):
        if last.exists():
            time.sleep(min(PAUSE_SECONDS, max(0, last.stat().st_mtime + PAUSE_SECONDS - time.time())))
        last.touch()


def _paper(result: arxiv.Result) -> Paper:
    return Paper(
        arxiv_id=re.sub(r"v\d+$", "", result.get_short_id()),
        title=" ".join(result.title.split()),
        authors=tuple(author.name for author in result.authors),
        published=result.published.date(),
        summary=" ".join(result.summary.split()),
        doi=(result.doi or "").partition(" ")[0],
    )
