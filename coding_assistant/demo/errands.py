"""Work that the demo leaves on the queues, so that the workers fill the remaining pages once it is being served."""

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from coding_assistant.accounts.models import User
from coding_assistant.lab.standardising import start_standardisation
from coding_assistant.retraining.history.actions import upload_history
from coding_assistant.uploads.actions import add_files, store_files
from coding_assistant.uploads.models import Upload

PAST_STAYS = 10
"""The last of their file. The demo's charts use none of them."""


def queue_errands(admin: User, coder: User) -> None:
    fixtures = settings.ASSETS / "fixtures"
    samples = sorted((fixtures / "samples").glob("*.txt"))[:2]
    batch = [SimpleUploadedFile(f"demo-{path.name}", path.read_bytes()) for path in samples]
    add_files(upload=Upload(created_by=coder), stored=store_files(batch))
    past = (fixtures / "training" / "surgical.jsonl").read_bytes().splitlines()[-PAST_STAYS:]
    upload_history(user=admin, files=[SimpleUploadedFile("demo-history.jsonl", b"\n".join(past))], commit=True)
    worded = (fixtures / "demo" / "wordings.csv").read_bytes()
    start_standardisation(user=admin, file=SimpleUploadedFile("demo-wordings.csv", worded))
