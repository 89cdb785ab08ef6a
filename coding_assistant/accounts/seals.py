"""Tamper evidence. A record's signature shows a change to it; a chain of seals over the records shows a removal.

Each seal is also appended to a file, which shows if the newest seals and records are cut off together.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from coding_assistant.accounts.log import SIGNED_FIELDS, keyed_digest, signature_of
from coding_assistant.accounts.models import AccessRecord, Seal

INTERVAL = timedelta(seconds=30)
MAX_RECORDS_A_SEAL = 10_000
MAX_FAULTS_TOLD = 20


def anchor_file() -> Path:
    return settings.HOME / "access-log.seals"


def seal_if_due() -> None:
    """For the workers' sweep."""
    newest = Seal.objects.last()
    oldest_unsealed = AccessRecord.objects.filter(pk__gt=newest.last_id if newest else 0).order_by("id").first()
    if oldest_unsealed and timezone.now() - oldest_unsealed.at >= INTERVAL:
        seal()


def seal() -> None:
    newest = Seal.objects.last()
    previous, after = (newest.digest, newest.last_id) if newest else ("", 0)
    unsealed = AccessRecord.objects.filter(pk__gt=after).order_by("id")
    signatures = dict(unsealed.values_list("id", "signature")[:MAX_RECORDS_A_SEAL])
    if not signatures:
        return
    # PostgreSQL hands out ids before it commits, so one that is absent now may still arrive.
    ids = [after, *signatures]
    gaps = [[below + 1, above - 1] for below, above in zip(ids, signatures, strict=False) if above > below + 1]
    new = Seal(
        previous=previous, first_id=after + 1, last_id=ids[-1], gaps=gaps, contents=_contents(signatures.items())
    )
    new.digest = _digest(new)
    try:
        with transaction.atomic():
            new.save()
    except IntegrityError:  # Another worker was quicker.
        return
    with anchor_file().open("a") as file:
        file.write(f"{new.last_id} {new.digest}\n")


def _contents(signatures: Iterable[tuple[int, str]]) -> str:
    return keyed_digest(" ".join(f"{number}:{signature}" for number, signature in signatures))


def _digest(seal: Seal) -> str:
    return keyed_digest(f"{seal.previous} {seal.first_id} {seal.last_id} {seal.gaps} {seal.contents}")


@dataclass
class Verdict:
    records: int = 0
    seals: int = 0
    complete: bool = True
    """False if only the newest records were read."""
    faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if self.faults:
            return " ".join(["The access log has been altered.", *islice(self.faults, MAX_FAULTS_TOLD)])
        which = "all" if self.complete else "the newest"
        return f"The access log is intact. Checked: {which} {self.records:,} records and {self.seals:,} seals."


def verify(newest: int | None = None) -> Verdict:
    """Checks every seal, and every record or about that many of the newest."""
    anchors = anchor_file().read_text().splitlines() if anchor_file().exists() else []  # First, as sealing goes on.
    seals = list(Seal.objects.all())
    verdict, previous = Verdict(seals=len(seals)), ""
    for each in seals:
        if each.previous != previous or each.digest != _digest(each):
            verdict.faults.append(f"The chain of seals breaks at record {each.first_id}.")
        previous = each.digest
    known = {f"{each.last_id} {each.digest}" for each in seals}
    if lost := [line.split()[0] for line in anchors if line.strip() and line not in known]:
        verdict.faults.append(f"Seals up to record {lost[-1]} are in {anchor_file().name} but not in the database.")
    unsealed = AccessRecord.objects.filter(pk__gt=seals[-1].last_id if seals else 0)
    verdict.complete = len(_read(verdict, unsealed.order_by("-id")[:newest])) != newest
    for each in reversed(seals):
        if newest is not None and verdict.records >= newest:
            verdict.complete = False
            break
        found = _read(verdict, AccessRecord.objects.filter(pk__range=(each.first_id, each.last_id)).order_by("id"))
        sealed = [pair for pair in found if not any(low <= pair[0] <= high for low, high in each.gaps)]
        if _contents(sealed) != each.contents:
            verdict.faults.append(f"Records {each.first_id} to {each.last_id} are not those that were sealed.")
    return verdict


def _read(verdict: Verdict, records: QuerySet[AccessRecord]) -> list[tuple[int, str]]:
    found = []
    for number, signature, *values in records.values_list("id", "signature", *SIGNED_FIELDS).iterator():
        if signature != signature_of(values):
            verdict.faults.append(f"Record {number} was changed or forged.")
        found.append((number, signature))
    verdict.records += len(found)
    return found
