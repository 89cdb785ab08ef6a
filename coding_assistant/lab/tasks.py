from coding_assistant.jobs.running import handler
from coding_assistant.lab import comparing, standardising

handler(comparing.KIND)(comparing.perform)
handler(standardising.KIND)(standardising.perform)
