from langsmith import Client, traceable
from langsmith.wrappers import wrap_openai
from openai import OpenAI
from weather import THREAD, USER, ask, weather

client = Client()


@traceable(client=client, metadata={"thread_id": THREAD, "user_id": USER})
def agent():
    return ask(wrap_openai(OpenAI()), traceable(run_type="tool")(weather))


agent()
client.flush()
