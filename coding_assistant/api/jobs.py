"""Following and cancelling an admin's job."""

from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from coding_assistant.accounts.access import ADMINS, allow
from coding_assistant.api.access import caller
from coding_assistant.api.shapes import documented
from coding_assistant.jobs.actions import cancel_job
from coding_assistant.jobs.models import Job


class JobOut(serializers.ModelSerializer):
    created_by = serializers.CharField(source="created_by.username", allow_null=True)

    class Meta:
        model = Job
        fields = [
            *("id", "title", "status", "stage", "progress", "error", "cancelled", "result"),
            *("created_by", "created_at", "finished_at"),
        ]


def started(job: Job) -> Response:
    return Response(JobOut(job).data, 202, headers={"Location": reverse("api:job", args=[job.pk])})


@allow(ADMINS)
class OneJob(APIView):
    @documented("A job and its progress", answer=JobOut)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(JobOut(get_object_or_404(Job, pk=job_id)).data)


@allow(ADMINS)
class Cancel(APIView):
    @documented("Cancel a job or a training run", answer=JobOut)
    def post(self, request: Request, job_id: int) -> Response:
        cancel_job(user=caller(request), job=(job := get_object_or_404(Job, pk=job_id)))
        return Response(JobOut(job).data)
