"""Marking a table of students' answers against one key."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from shatterkit.answer_keys.answer_tables import (
    AnswersLike,
    AnswerTable,
    as_typed,
    check_marks_format,
    is_blank,
    read_answers,
    write_marks,
)
from shatterkit.answer_keys.claims import Claim
from shatterkit.answer_keys.key_checking import CheckedClaim, checked, status_of
from shatterkit.answer_keys.key_file import ClaimTable, KeyLike, claim_name, read_key
from shatterkit.answer_keys.key_reading import CLAIM_FIELDS, read_claim
from shatterkit.answer_keys.posed_questions import FaultyQuestion
from shatterkit.answer_keys.settling import Settlement, settle
from shatterkit.answer_keys.verdicts import Verdict
from shatterkit.errors import InputError, Undecided, in_answer_key, placed_at
from shatterkit.results import Report, ReportTable, Result, Status
from shatterkit.runtime.output_files import FilePath, reserving
from shatterkit.runtime.work import DEFAULT_TIMEOUT, limits, progress
from shatterkit.wording import counted, quoted, shortened

_IN_PART, _UNREAD, _BLANK = "right (in part)", "undecided (could not read)", "blank"
_TALLIED = (Verdict.RIGHT, _IN_PART, Verdict.WRONG, Verdict.UNDECIDED, _UNREAD, _BLANK)
_LONGEST_REASON = 160


@dataclass(frozen=True)
class Mark:
    """The verdict on one student's answer to one question.

    Attributes
    ----------
    student : str
        The row's first cell that is no answer, or else its number.
    question : str
        The claim's name.
    answer : str
        As typed.
    verdict : Verdict
        Right, wrong or undecided. An answer that is blank or cannot be read is undecided, never wrong.
    text : str
        What the table of marks shows: the verdict, "right (in part)", "undecided (could not read)" or "blank".
    reason : str
        Why, in a line.
    """

    student: str
    question: str
    answer: str
    verdict: Verdict
    text: str
    reason: str


@dataclass(frozen=True)
class MarkSheet(Result):
    """The answer of `mark`.

    Attributes
    ----------
    header : tuple of str
        The columns of the table of answers.
    rows : tuple of tuple of str
        Its rows, with the `text` of a mark in place of each answer.
    marks : tuple of Mark
        One for each student and question, row by row.
    key_faults : tuple of CheckedClaim
        The key's own answers that are not right. No student's mark rests on them.
    output : str or None
        The file that the rows were written to.
    """

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marks: tuple[Mark, ...]
    key_faults: tuple[CheckedClaim, ...]
    output: str | None

    @property
    def status(self) -> Status:
        return status_of([mark.verdict for mark in self.marks] + [fault.verdict for fault in self.key_faults])

    def given_names(self) -> Iterable[object]:
        return [_in_a_line(cell) for row in (self.header, *self.rows) for cell in row]

    def report(self) -> Report:
        questions = list(dict.fromkeys(mark.question for mark in self.marks))
        tally = Counter((mark.question, mark.text) for mark in self.marks)
        texts = [text for text in _TALLIED if any(tally[question, text] for question in questions)]
        written = f" The marks are in {self.output}." if self.output else ""
        yield f"Marked {counted(len(self.rows), 'student')} on {counted(len(questions), 'question')}.{written}"
        for fault in self.key_faults:
            yield f"The key's own answer to {fault.name} is {fault.verdict}: {fault.reason}"
        yield ReportTable(["question", *texts], [[name, *(tally[name, text] for text in texts)] for name in questions])
        if not self.output:
            yield "Marks:"
            yield ReportTable(list(map(_in_a_line, self.header)), [list(map(_in_a_line, row)) for row in self.rows])
        if doubtful := [mark for mark in self.marks if mark.text not in (Verdict.RIGHT, Verdict.WRONG, _BLANK)]:
            yield "For you to look at:"
        for mark in doubtful:
            reason = shortened(mark.reason.partition("\n")[0], _LONGEST_REASON)
            yield f"  {_in_a_line(mark.student)}, {mark.question}, {quoted(mark.answer)}: {reason}"


def _in_a_line(cell: str) -> str:
    return shortened(" ".join(cell.split()))


def mark(
    key: KeyLike,
    answers: AnswersLike,
    *,
    output: FilePath | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    allow_plugins: bool = False,
) -> MarkSheet:
    """Judge each student's answer to each question of a key. A question is proved once, for all the students.

    Parameters
    ----------
    key : str, path or list of dict
        As for `check`, except that a claim may leave out its `answer`.
    answers : str, path, list of dict or data frame
        A student in each row, and a column for each claim's name. A file may be CSV, TSV, xlsx or JSON.
    output : str or path, optional
        Write the same table here, with marks in place of the answers, as .csv, .tsv or .xlsx.
    timeout : float or None
        Seconds for each answer, with any proof that it is the first to need; or None for no limit.
    allow_plugins : bool
        Whether the key may name a plug-in. Loading one runs its code.

    Returns
    -------
    MarkSheet
        Its `rows` are the table of marks, and its `marks` have the reasons.

    Raises
    ------
    InputError
        If the key or the table cannot be read, or a claim has no column. No answer raises it.

    Examples
    --------
    >>> key = [{"name": "Q1", "ask": "vc", "class": "discs"}]
    >>> mark(key, [{"who": "a", "Q1": "VC = 3"}, {"who": "b", "Q1": "four"}, {"who": "c", "Q1": "3 or 4"}]).rows
    (('a', 'right'), ('b', 'wrong'), ('c', 'undecided (could not read)'))
    """
    if output is not None:
        check_marks_format(output)
    with reserving(output=output), in_answer_key(CLAIM_FIELDS):
        tables, folder = read_key(key)
        names = [claim_name(table, number) for number, table in enumerate(tables, 1)]
        if repeated := [name for name, times in Counter(names).items() if times > 1]:
            raise InputError(f"two claims are named {quoted(repeated[0])}; give each its own column's name")
        table = read_answers(answers, names)
        markers = [_Marker(*named, folder, timeout, allow_plugins) for named in zip(names, tables, strict=True)]
        faults = [fault for marker in markers if (fault := marker.fault_in_key())]
        marked = list(_marked_rows(table, markers))
        rows = tuple(cells for cells, _ in marked)
        if output is not None:
            write_marks([table.header, *rows], output)
    marks = tuple(each for _, row in marked for each in row)
    return MarkSheet(tuple(table.header), rows, marks, tuple(faults), None if output is None else str(output))


class _Marker:
    """One question of the key."""

    def __init__(self, name: str, table: ClaimTable, folder: Path, timeout: float | None, allow_plugins: bool) -> None:
        self.name, self.timeout = name, timeout
        self.judge = cache(self._judge)
        with placed_at(f"{name} of the key"), limits(timeout):
            self.claim = read_claim(table, folder, allow_plugins, needs_answer=False)

    def fault_in_key(self) -> CheckedClaim | None:
        if not self.claim.parts:
            return None
        own = checked(self.name, lambda: settle(self.claim), self.timeout)
        return None if own.verdict == Verdict.RIGHT else own

    def _judge(self, answer: str, witness: str | None) -> tuple[Verdict, str, str]:
        """The verdict, its text and its reason."""
        if is_blank(answer) and is_blank(witness or ""):
            return Verdict.UNDECIDED, _BLANK, "there is no answer"
        read: Claim | None = None

        def settlement() -> Settlement:
            nonlocal read
            points = None if witness is None or is_blank(witness) else as_typed(witness)
            try:
                read = self.claim.answered(as_typed(answer), points)
                return settle(read)
            except FaultyQuestion as error:
                raise Undecided(f"the key's question cannot be asked: {error}") from None

        outcome = checked(self.name, settlement, self.timeout, with_evidence=False)
        if outcome.malformed or read is None:
            return Verdict.UNDECIDED, _UNREAD, outcome.reason.removeprefix("cannot check it: ")
        if outcome.verdict == Verdict.RIGHT and (lack := read.lacks(self.claim, witness is not None)):
            return Verdict.RIGHT, _IN_PART, f"it is true, but {lack}"
        return outcome.verdict, outcome.verdict.value, outcome.reason


def _marked_rows(table: AnswerTable, markers: list[_Marker]) -> Iterator[tuple[tuple[str, ...], list[Mark]]]:
    width, answered = len(table.header), {*table.columns.values(), *table.witness_columns.values()}
    with progress("Marking", len(table.rows)) as advance:
        for number, cells in table.rows:
            others = (cell.strip() for place, cell in enumerate(cells[:width]) if place not in answered)
            student, row, marks = next(filter(None, others), f"row {number}"), cells[:width], []
            for marker in markers:
                places = [each[marker.name] for each in (table.columns, table.witness_columns) if marker.name in each]
                answer, *witness = (cells[place] for place in places)
                if len(cells) > width:
                    shifted = f"row {number} has {len(cells)} cells, not {width}; quote any answer that holds a comma"
                    verdict, text, reason = Verdict.UNDECIDED, _UNREAD, shifted
                else:
                    verdict, text, reason = marker.judge(answer, witness[0] if witness else None)
                marks.append(Mark(student, marker.name, answer, verdict, text, reason))
                for place in places:
                    row[place] = text
            yield tuple(row), marks
            advance(1)
