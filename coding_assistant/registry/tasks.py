from coding_assistant.jobs.running import handler
from coding_assistant.registry import releases

handler(releases.KIND)(releases.perform)
