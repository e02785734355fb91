"""What is to be said of each typed number of a note, and which of them can be made live."""

from dataclasses import dataclass, field

from mathnotes.problem import Problem
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.front_matter import as_list
from mathnotes.publish.render.world import World
from mathnotes.publish.typed import finding, fixing
from mathnotes.publish.typed.fixing import Fix
from mathnotes.publish.typed.matching import Matcher, Verdict
from mathnotes.report import Report

MAX_OFFERS = 3


@dataclass
class Review:
    """`remarks` lists every typed number that may be a result. Those with one convincing match also have a Fix."""

    remarks: list[Problem] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    settings: int = 0  # how many numbers were passed over as labels or settings


def review(document: Document, world: World) -> Review:
    result = Review()
    if document.source.kind != "notes" or document.is_foreign:
        return result
    meant_as_typed = {finding.value_of(str(each)) for each in as_list(document.meta.get("typed", []))}
    matcher = _matcher(document, world)
    for typed in finding.numbers(document):
        if typed.value in meant_as_typed:
            continue
        verdict = matcher.judge(typed)
        if verdict.is_setting and len(verdict.matches) != 1:
            result.settings += 1
            continue
        result.remarks.append(document.problem(typed.line, f"{typed.text} is typed; {_advice(verdict)}"))
        if len(verdict.matches) == 1 and verdict.matches[0].expression():
            fix = Fix(verdict.typed, verdict.matches[0])
            if fixing.reads_the_same(fix):
                result.fixes.append(fix)
    return result


def _matcher(document: Document, world: World) -> Matcher:
    uri = document.source.uri
    report = world.own_report(uri)
    if report is None:
        return Matcher(Report(), b"", [])
    job = world.plan.jobs_of(uri)[-1]
    code = (world.settings.root / job.file).read_bytes()
    return Matcher(report, code, job.arguments[1:])


def _advice(verdict: Verdict) -> str:
    if not verdict.matches:
        return "nothing computed matches it beyond chance"
    expressions = filter(None, (match.expression() for match in verdict.matches[:MAX_OFFERS]))
    offers = [fixing.reference(verdict.typed, expression) for expression in expressions]
    if not offers:
        return "the script prints it, but under no words or heading of its own"
    return f"{' or '.join(offers)} would print the same"
