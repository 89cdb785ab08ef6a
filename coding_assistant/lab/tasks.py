from coding_assistant.jobs.running import handler
from coding_assistant.lab import comparing, phenotyping, publishing, standardising

handler(comparing.KIND)(comparing.perform)
handler(standardising.KIND)(standardising.perform)
handler(phenotyping.KIND)(phenotyping.perform)
handler(publishing.KIND)(publishing.perform)
