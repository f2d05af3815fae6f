from langchain_core.tracers.langchain import wait_for_all_tracers
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from weather import INSTRUCTIONS, MODEL, QUESTION, THREAD, USER, weather

chat = ChatOpenAI(model=MODEL).bind_tools([weather])
graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [chat.invoke(state["messages"])]})
graph.add_node("tools", ToolNode([weather]))
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")

graph.compile(name="agent").invoke(
    {"messages": [("system", INSTRUCTIONS), ("user", QUESTION)]},
    {"metadata": {"thread_id": THREAD, "user_id": USER}},
)
wait_for_all_tracers()
