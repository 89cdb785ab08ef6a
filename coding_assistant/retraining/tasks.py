from coding_assistant.jobs.running import handler
from coding_assistant.retraining import training
from coding_assistant.retraining.history import actions as history

handler(training.KIND)(training.perform)
handler(history.KIND)(history.perform)
