import re
from html import unescape

import pytest


@pytest.fixture
def change():
    """Sends a change as the workbench does, and returns the status and any refusal."""

    def send(client, sheet, name, /, **values):
        response = client.post(f"/charts/{sheet.chart_id}/sheets/{sheet.pk}/changes/{name}/", values)
        refusal = re.search(r'data-refusal="([^"]*)"', response.text)
        return response.status_code, unescape(refusal[1]) if refusal else None

    return send
