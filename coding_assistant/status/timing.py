from coding_assistant.headers import Handler


def time_requests(get_response: Handler) -> Handler:
    return get_response
