from langfuse import get_client, observe, propagate_attributes
from langfuse.openai import OpenAI
from weather import THREAD, USER, ask, weather


@observe
def agent():
    with propagate_attributes(session_id=THREAD, user_id=USER):
        return ask(OpenAI(), observe(as_type="tool")(weather))


agent()
get_client().shutdown()
